name: nslint
description: Find the imports, entry points and builds that fail once a repository's Python packages are installed.

inputs:
  path:
    description: The root of the repository to check.
    default: "."
  since:
    description: Fail only on what is new since this branch or commit. Check out with `fetch-depth` 0.
    default: ""
  releases:
    description: With `true`, also check the siblings' releases that the requirements allow. Check out with `fetch-depth` 0.
    default: ""
  baseline:
    description: A file of known findings, which do not fail the check.
    default: ""
  args:
    description: More arguments for `nslint check`, such as `--strict`. They are split at white space, with no quoting.
    default: ""
  sarif-file:
    description: Also write the findings to this file, as SARIF.
    default: ""
  python:
    description: The interpreter that runs nslint, 3.10 or newer.
    default: python

runs:
  using: composite
  steps:
    - name: Install nslint
      id: install
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      # -I keeps the checked repository, which is the working directory, off sys.path.
      run: |
        venv="$RUNNER_TEMP/nslint"
        "$PYTHON" -I -m venv "$venv"
        if [[ "$RUNNER_OS" == Windows ]]; then scripts="$venv/Scripts"; else scripts="$venv/bin"; fi
        "$scripts/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "command=$scripts/nslint" >> "$GITHUB_OUTPUT"

    - name: Check
      shell: bash
      env:
        COMMAND: ${{ steps.install.outputs.command }}
        ROOT: ${{ inputs.path }}
        SINCE: ${{ inputs.since }}
        RELEASES: ${{ inputs.releases }}
        BASELINE: ${{ inputs.baseline }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -r -d '' -a options <<< "$ARGS" || true
        if [[ -n "$SINCE" ]]; then options+=("--since=$SINCE"); fi
        if [[ -n "$RELEASES" ]]; then export NSLINT_RELEASES="$RELEASES"; fi
        if [[ -n "$BASELINE" ]]; then options+=("--baseline=$BASELINE"); fi
        check() { "$COMMAND" check "${options[@]}" "$@" -- "$ROOT"; }

        status=0
        check --format=github || status=$?
        if (( status > 1 )); then exit "$status"; fi

        # GitHub shows only ten annotations of each severity, so the summary has the full list.
        check --format=markdown >> "$GITHUB_STEP_SUMMARY" || (( $? == status ))
        if [[ -n "$SARIF_FILE" ]]; then check --format=sarif "--output=$SARIF_FILE" || (( $? == status )); fi
        exit "$status"
