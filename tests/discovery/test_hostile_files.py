"""Project files that are broken, or written to do harm."""

import copy
import json

import pytest
import tomli
import tomlkit

from nslint.discovery import discover
from nslint.environments import declared_environments
from nslint.files.tree import memory_tree
from nslint.model.settings import Settings
from tests.discovery.hostile import FAULT, assert_causes, capped, doubts, repository
from tests.support.trees import project, pyproject, write

SETUP = "from setuptools import setup\n"
BROKEN = {
    "pyproject.toml": [
        ("x = " + "[" * 100_000, "not valid TOML"),
        ("x = " + "{a=" * 100_000, "not valid TOML"),
        ("x = " + "9" * 100_000, "not valid TOML"),
        ("[" + "a." * 100_000 + "a]", "not valid TOML"),
        ("project = 1", "must be a table"),
        ("tool = []", "must be a table"),
        (pyproject("a").replace('"a"', "1"), "must be a string"),
    ],
    "setup.py": [
        (SETUP + "print 'old'\nsetup(name='a')", "Python"),
        (SETUP + "\0setup(name='a')", "Python"),
        (SETUP + "setup(name='a', packages=" + "[" * 5000 + "]" * 5000 + ")", "Python"),
        (SETUP + "setup(name='a', packages=['a'" + "+'a'" * 100_000 + "])", ""),
        (SETUP + "x = 'a'\n" + "x = x + x\n" * 100 + "setup(name='a', packages=[x])", "packages"),
        (SETUP + "x = ['a']\nwhile x:\n    x.append('a')\nsetup(name='a', packages=x)", "packages"),
        (SETUP + "setup(name='a', packages=['a'] * 10**10**10)", "packages"),
    ],
    "setup.cfg": [(b"[metadata]\nname = \xff\n", "UTF-8")],
}
MALFORMED = {
    "nul/pyproject.toml": (b"\0" * 100, "not valid TOML"),
    "merge/pyproject.toml": (pyproject("a") + "<<<<<<< HEAD\n", "not valid TOML"),
    "wide/pyproject.toml": (pyproject("a").encode("utf-16"), "UTF-8"),
    "latin/pyproject.toml": (b"[project]\nname = '\xff'", "UTF-8"),
    "bracket/setup.cfg": ("[metadata]\nname = a\n[options\n", "not valid INI"),
}


def test_a_project_file_that_its_own_tools_refuse_is_an_error(tmp_path):
    files = {path: text for path, (text, _) in MALFORMED.items()}
    report = capped(repository(tmp_path, files), "check", "--format", "json").stdout
    found = [finding for finding in json.loads(report)["findings"] if finding["rule"] == "does-not-build"]
    assert {finding["severity"] for finding in found} == {"error"}
    assert_causes(
        {finding["path"]: finding["message"] for finding in found},
        {path: cause for path, (_, cause) in MALFORMED.items()},
    )
    assert b"tool.nslint" not in report


@pytest.mark.parametrize("name", BROKEN)
def test_file_that_cannot_be_parsed(tmp_path, name):
    cases = {f"bad{number}/{name}": case for number, case in enumerate(BROKEN[name])}
    root = repository(tmp_path, {path: text for path, (text, _) in cases.items()})
    assert_causes(doubts(root), {path: cause for path, (_, cause) in cases.items()})


def test_init_that_cannot_be_parsed(tmp_path):
    texts = [b"\0", b"\xff", "print 'old'", "(" * 100_000, "x = " + "-" * 100_000 + "1", "# coding: nonsense\n"]
    files = {}
    for number, text in enumerate(texts):
        files |= project(f"part{number}", {f"own{number}/__init__.py": text, f"acme/part{number}/__init__.py": text})
    assert doubts(repository(tmp_path, files)) == {}


@pytest.mark.parametrize("place", ["../../outside", "{outside}", "a\\u0000b"])
def test_paths_that_lead_nowhere_inside(tmp_path, place):
    write(tmp_path, {"outside/secret/__init__.py": ""})
    place = place.format(outside=tmp_path / "outside")
    tails = {
        "hatchling": f'[tool.hatch.build.targets.wheel.force-include]\n"{place}/secret" = "a"',
        "setuptools": f'[tool.setuptools.packages.find]\nwhere = ["{place}"]',
        "poetry": f'[tool.poetry]\npackages = [{{ include = "*", from = "{place}" }}]',
        "pdm": f'[tool.pdm.build]\npackage-dir = "{place}"',
        "uv": f'[tool.uv.build-backend]\nmodule-root = "{place}"',
    }
    files = {f"{name}/pyproject.toml": pyproject(name, name, tail=tail) for name, tail in tails.items()}
    files["pyproject.toml"] = f'[tool.uv.workspace]\nmembers = ["{place}/*"]\n[tool.uv.sources]\na.path = "{place}"'
    root = repository(tmp_path, files | {"requirements.txt": f"-e victim\n-e {place}\n"})
    found = doubts(root)
    if "outside" in place:  # uv_build refuses such a root, so there it is no doubt
        assert found.keys() == {f"{name}/pyproject.toml" for name in tails if name != "uv"}
    listed = json.loads(capped(root, "list", "--format", "json").stdout)["distributions"]
    assert [record["path"] for record in listed if record["files"]] == ["stray", "victim"]


def test_dependency_cycles(tmp_path):
    files = project("own", {"acme/own.py": ""}, ["own", "own[more]"])
    for number in range(1200):  # longer than Python's stack is deep
        module = f"acme/ring{number}.py" if number < 3 else f"ring{number}.py"
        files |= project(f"ring{number}", {module: ""}, [f"ring{(number + 1) % 1200}"])
    files |= {"requirements.txt": "-e ring0\n-r more.txt", "more.txt": "-r requirements.txt\n-e own"}
    files["pyproject.toml"] = '[tool.uv.workspace]\n[dependency-groups]\ndev = [{ include-group = "dev" }]'
    assert doubts(repository(tmp_path, files)) == {}


def test_invalid_requirements(tmp_path):
    texts = ["", "victim >", "victim; nonsense", "-e .", "victim[", "a" * 100_000 + "!", "a; " + "(" * 100_000, "a\0"]
    files = {}
    for number, text in enumerate(texts):
        files |= project(f"part{number}", {f"part{number}.py": ""}, [text])
    expected = {f"part{number}/pyproject.toml": "not a valid requirement" for number in range(len(texts))}
    findings = json.loads(capped(repository(tmp_path, files), "check", "--format", "json").stdout)["findings"]
    found = {one["path"]: one["message"] for one in findings if one["rule"] in ("does-not-build", "undetermined")}
    assert_causes(found, expected)


EVERY_KEY = """
    [project]
    name = "root"
    dependencies = ["victim[more]"]
    optional-dependencies.more = ["stray"]
    [dependency-groups]
    dev = ["stray", { include-group = "more" }, "-e file:///${PROJECT_ROOT}/victim"]
    [tool.uv]
    package = true
    default-groups = ["dev"]
    dev-dependencies = ["stray"]
    conflicts = [[{ package = "stray" }, { extra = "more" }, { group = "dev" }]]
    workspace = { members = ["v*"], exclude = ["x"] }
    sources = { victim.workspace = true, stray = [{ path = "stray", editable = true, marker = "os_name != 'x'" }] }
    config-settings.editable_mode = "compat"
    config-settings-package.victim.editable_mode = "strict"
    [tool.poetry]
    package-mode = true
    extras.more = ["stray"]
    dependencies.stray = { path = "stray", develop = true, optional = true, extras = ["x"], markers = "os_name != 'x'" }
    group.dev = { optional = false, dependencies.victim.path = "victim" }
    [tool.pdm]
    distribution = true
    workspace.members = ["victim"]
    dev-dependencies.dev = ["-e ./stray"]
"""


def places(value, above=()):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield (*above, key)
        yield from places(value[key], (*above, key))


def test_wrong_type_for_any_key_costs_no_other_distribution():
    clean, tried = tomli.loads(EVERY_KEY), 0
    files = {path: text.encode() for path, text in (FAULT | project("demo", {"x.py": ""})).items()}
    for *above, key in places(clean):
        for wrong in (1, "", False, [], [[1]], {"x": {"y": 1}}):
            changed = table = copy.deepcopy(clean)
            for step in above:
                table = table[step]
            table[key] = wrong
            found = discover(memory_tree(files | {"pyproject.toml": tomlkit.dumps(changed).encode()}), Settings())
            assert [member.path for member in found.kept if member.files and member.path != "."] == ["stray", "victim"]
            assert all(
                isinstance(environment.plan, tuple) for environment in declared_environments(found, Settings()).values()
            )
            tried += 1
    assert tried > 400
