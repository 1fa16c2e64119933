"""Each rule's page is a test: its example gives the output shown, and its remedy gives no finding.

A `text` block lists files, each with its one line of contents. A `toml` block names its file in a first comment. A
top folder is a project of that name, which ships its src/ unless its own settings say otherwise. For a rule that
reads the history, the files before the word "Today" are those of the release 1.0.
"""

import re
import shlex

import pytest
import tomli
import tomlkit

from nslint_rules import RULES
from tests.support.trees import BACKENDS, commit_all, git, nslint, nslint_json, project, pyproject, write


def blocks(section, language):
    return re.findall(rf"```{language}\n(.*?)```", section, re.DOTALL)


def files_of(section):
    lines = (line.partition("  ") for line in blocks(section, "text")[0].splitlines())
    files = {path: content.strip() + "\n" for path, _, content in lines}
    files |= dict(block.removeprefix("# ").split("\n", 1) for block in blocks(section, "toml"))
    for folder in {path.partition("/")[0] for path in files if "/" in path and not path.startswith(".")}:
        if f"{folder}/setup.py" not in files:
            path = f"{folder}/pyproject.toml"
            given = tomli.loads(files.get(path, ""))
            backend = next((name for name in given.get("tool", ()) if name in BACKENDS), None)
            whole = tomli.loads(pyproject(folder, backend) if backend else project(folder, {})[path])
            files[path] = tomlkit.dumps(whole | given | {"project": whole["project"] | given.get("project", {})})
    return files


@pytest.mark.parametrize("name", RULES)
def test_example_and_remedy(tmp_path, name):
    page = nslint(tmp_path, "rule", name).stdout
    assert page.startswith(f"# {name}\n")
    example, remedy = page.partition("## Example")[2].split("## Remedy")
    command, *shown = blocks(example, "console")[0].splitlines()
    arguments = shlex.split(command)[2:]

    if "--since" in arguments:  # the earlier commit has the same sources, which setuptools ships by itself
        projects = [path for path in files_of(example) if path.endswith("/pyproject.toml")]
        earlier = {path: pyproject(path.partition("/")[0], "setuptools") for path in projects}
        for folder in ("broken", "repaired"):
            commit_all(write(tmp_path / folder, files_of(example) | earlier))

    if "--releases" in arguments:
        released, example = example.split("Today")
        for folder in ("broken", "repaired"):
            git(commit_all(write(tmp_path / folder, files_of(released))), "tag", "v1.0")
            git(tmp_path / folder, "rm", "-rq", ".")

    broken = write(tmp_path / "broken", files_of(example))
    output = nslint(broken, *arguments).stdout.splitlines()
    assert [line[: len(expected)] for line, expected in zip(output, shown, strict=False)] == shown

    assert nslint_json(write(tmp_path / "repaired", files_of(remedy)), *arguments)["findings"] == []


@pytest.mark.parametrize("name", sorted(RULES.keys() - {"broken-install", "lost-module", "unused-ignore"}))
def test_from_another_folder_each_sentence_names_paths_from_there(tmp_path, name):
    example = RULES[name].page().partition("## Example")[2].partition("## Remedy")[0]
    if RULES[name].reads_history:
        released, example = example.split("Today")
        git(commit_all(write(tmp_path, files_of(released))), "tag", "v1.0")
        git(tmp_path, "rm", "-rq", ".")
    root = commit_all(write(tmp_path, files_of(example) | {"elsewhere/notes.md": ""}))
    options = ["--extend-select", name, *["--releases"] * RULES[name].reads_history]
    findings = nslint_json(root / "elsewhere", "check", *options)["findings"]
    sentences = [text for finding in findings for text in (finding["message"], *finding["notes"], finding["fix"] or "")]
    paths = [word.rstrip(".,:") for sentence in sentences for word in sentence.split() if "/" in word]

    assert name in [finding["rule"] for finding in findings]
    assert [path for path in paths if (root / path).exists()] == []
    assert [path for path in paths if path.startswith("../") and not (root / "elsewhere" / path).parent.exists()] == []
