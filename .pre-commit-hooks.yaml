# Both hooks judge the whole index, and run also when a commit only deletes a file.
- id: nslint
  name: nslint
  description: Find the imports, entry points and builds that fail once the packages are installed.
  entry: nslint check --staged
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: nslint-fix
  name: nslint --fix
  description: Find the imports, entry points and builds that fail once the packages are installed, and apply the safe fixes.
  entry: nslint check --staged --fix
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
