"""Repositories of `acme.*` distributions with a history."""

import json
import shutil

from tests.support.trees import commit_all, git, nslint_json, write

RULES = "bound-too-low,breaks-released,moved-module,unmet-requirement"


def member(name, version, code="", requires=(), folder=None, tail="", **modules):
    """The project acme-NAME, with `code` in `acme.NAME` and further modules beside it."""
    folder = folder or name
    settings = (
        '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n'
        '[tool.hatch.build.targets.wheel]\npackages = ["src/acme"]\n'
        f'[project]\nname = "acme-{name}"\nversion = "{version}"\ndependencies = {json.dumps(list(requires))}\n{tail}'
    )
    sources = {"__init__": code} | modules
    files = {f"{folder}/src/acme/{name}/{stem}.py": text for stem, text in sources.items()}
    return files | {f"{folder}/pyproject.toml": settings}


def commit(root, files, *tags):
    """Make these the only files, and commit them."""
    root.mkdir(exist_ok=True)
    for entry in root.iterdir():
        if entry.name != ".git":
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    commit_all(write(root, files))
    for tag in tags:
        git(root, "tag", tag)
    return root


def core_history(root, tag="v{}"):
    """acme.core gains a name with each of three releases: A in 1.0, B in 1.1, C in 1.2."""
    for version, code in ("1.0", "A = 1"), ("1.1", "A = B = 1"), ("1.2", "A = B = C = 1"):
        commit(root, member("core", version, code), *([tag.format(version)] if tag else []))
    return root


def with_plugin(root, code, requires=("acme-core>=1.0",), core="A = B = C = D = 1", **options):
    """Today's state: core 1.3, and a plugin that has had no release."""
    return commit(root, member("core", "1.3", core) | member("web", "0.1", code, requires, **options))


def findings(root, *arguments):
    return nslint_json(root, "check", "--select", RULES, *(arguments or ["--releases"]))["findings"]


def said(root, *arguments):
    return [(finding["severity"], finding["message"]) for finding in findings(root, *arguments)]
