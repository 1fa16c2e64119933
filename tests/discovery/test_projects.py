"""Which folders are distributions, and which of those take part."""

import json
import random
from contextlib import suppress

import pytest
from packaging.requirements import InvalidRequirement, Requirement

from nslint.discovery import discover, reread
from nslint.files.changed import ChangedTree
from nslint.files.tree import memory_tree
from nslint.model.errors import NslintError
from nslint.model.settings import Settings, StatedPackages
from tests.support.trees import nslint_json, project, pyproject, write

CORE = project("core", {"acme/core/__init__.py": ""})
BARE = '[project]\nname = "bare"\nversion = "1"\n'


def found(files, **settings):
    return discover(memory_tree({path: text.encode() for path, text in files.items()}), Settings(**settings))


def reasons(files, **settings):
    return {member.path: member.set_aside for member in found(files, **settings).distributions}


def part(folder, **options):
    return project(folder, {"acme/part/__init__.py": ""}, **{"name": "part", **options})


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": "[tool.ruff]\nline-length = 100\n"},
        {"pyproject.toml": ""},
        {"pyproject.toml": '[project]\nrequires-python = ">=3.10"\n'},
        {"pyproject.toml": '[build-system]\nrequires = ["setuptools"]\n[tool.black]\n'},
        {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["core"]\n'},
        {"pyproject.toml": BARE + '[tool.uv.workspace]\nmembers = ["core"]\n', "main.py": ""},
        {"app/pyproject.toml": pyproject("app", tail="[tool.uv]\npackage = false\n")},
        {"app/pyproject.toml": pyproject("app", "poetry", tail="[tool.poetry]\npackage-mode = false\n")},
        {"app/pyproject.toml": BARE + "[tool.pdm]\ndistribution = false\n"},
        {"setup.cfg": "[flake8]\nmax-line-length = 100\n"},
        {"scripts/setup.py": "def setup():\n    print('ready')\n\nsetup()\n"},
        {"core/src/acme/core/pyproject.toml": pyproject("inner", "poetry")},
        {"core/src/acme/core/pyproject.toml": "[not toml"},
        {"docs/my_pyproject.toml": pyproject("docs")},
    ],
)
def test_not_a_distribution(files):
    assert reasons(CORE | files) == {"core": None}


@pytest.mark.parametrize(
    ("system", "script", "is_distribution"),
    [
        ('[build-system]\nbuild-backend = "setuptools.build_meta"\n', "", True),
        ("", "from setuptools import setup\nsetup()\n", True),
        ("", "", False),
    ],
)
def test_package_mode_speaks_only_for_poetrys_backend(system, script, is_distribution):
    files = {"app/pyproject.toml": system + BARE + "[tool.poetry]\npackage-mode = false\n", "app/setup.py": script}
    assert ("app" in reasons(CORE | files)) == is_distribution


@pytest.mark.parametrize(
    ("files", "folder", "reason"),
    [
        *[(part(name), name, "sample") for name in ("example", "Samples", "a/demo", "fixtures", "templates", "tests")],
        *[(part(f"{name}/x"), f"{name}/x", "sample") for name in ("uv-examples", "core/tests/data", "__fixtures__")],
        (part("new", name="{{cookiecutter.name}}"), "new", "placeholder"),
        (part("new", name="acme-<REPLACE ME>"), "new", "placeholder"),
        ({"{{slug}}/pyproject.toml": "{% if x %}"}, "{{slug}}", "placeholder"),
        ({"new/pyproject.toml": "[project]\nname = {{ name }}\n"}, "new", "placeholder"),
        (part("core/build/lib/x"), "core/build/lib/x", "a copy"),
        (part("env/site-packages/x"), "env/site-packages/x", "a copy"),
        (
            part("core/dist/core-1.0", name="core") | {"core/dist/core-1.0/PKG-INFO": ""},
            "core/dist/core-1.0",
            "unpacked",
        ),
        (part("core/src/acme/core/skeleton"), "core/src/acme/core/skeleton", "inside a package that core ships"),
        ({"app/pyproject.toml": BARE, "app/one.py": "", "app/two.py": ""}, "app", "no build system"),
        ({"pyproject.toml": BARE}, ".", "no build system"),
    ],
)
def test_set_aside(files, folder, reason):
    result = reasons(CORE | files)
    assert reason in result.pop(folder)
    assert result == {"core": None}
    assert reasons(CORE | files, include=(folder,))[folder] is None


@pytest.mark.parametrize("folder", ["test-utils", "attestation/x", "template/x", "core/plugins/x", "build/x", "dist/x"])
def test_kept(folder):
    assert reasons(CORE | part(folder)) == {"core": None, folder: None}


@pytest.mark.parametrize(
    "naming",
    [
        part("user", name="user", requires=["Part >= 1"]),
        part("user", name="user", tail='[tool.uv.sources]\npart = { path = "../examples/x" }'),
        part("user", name="user", tail='[dependency-groups]\ndev = ["-e file:///${PROJECT_ROOT}/../examples/x"]'),
        {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["examples/*"]'},
        {"pyproject.toml": '[tool.poetry.group.dev.dependencies]\npart = { path = "examples/x" }'},
    ],
)
def test_sample_that_is_named_is_kept_with_what_it_requires(naming):
    samples = part("examples/x", requires=["other"]) | part("demo/y", name="other") | part("demo/z", name="unused")
    assert [path for path, reason in reasons(CORE | samples | naming).items() if reason] == ["demo/z"]


def test_sample_does_not_stand_in_for_a_kept_namesake():
    files = CORE | part("user", requires=["core"]) | part("examples/x", name="core")
    assert reasons(files)["examples/x"]


def test_lone_project_is_checked_whatever_it_looks_like():
    assert reasons(part("demo")) == {"demo": None}


def test_exclude_wins():
    result = reasons(CORE | part("old/a") | part("b"), exclude=("old/",), include=("old/a",))
    assert result == {"b": None, "core": None, "old/a": "the exclude setting names it"}


def test_no_distribution():
    with pytest.raises(NslintError, match=r"no distribution found\n.*pyproject\.toml"):
        found({"pyproject.toml": "[tool.ruff]", "a.py": ""})


def test_workspaces_and_conflicts():
    root = """
        [project]
        name = "root"
        optional-dependencies = { cpu = ["a", "core"], gpu = ["b", "core"] }
        [tool.uv]
        conflicts = [[{ extra = "cpu" }, { extra = "gpu" }], [{ package = "A" }, { package = "c" }]]
        workspace = { members = ["./core/", "libs/**"], exclude = ["libs/old*"] }
    """
    files = CORE | {"pyproject.toml": root}
    for folder in ("libs/a", "libs/b", "libs/deep/c", "libs/older/d", "e"):
        files |= part(folder, name=folder[-1])
    repository = found(files)
    assert repository.workspaces == ({".", "core", "libs/a", "libs/b", "libs/deep/c"},)
    assert set(repository.conflicts) == {frozenset({"libs/a", "libs/b"}), frozenset({"libs/a", "libs/deep/c"})}


def test_unreadable_project_costs_no_other():
    bad, core = found(CORE | {"bad/pyproject.toml": "[project]\nname = 'bad'\n= 1"}).distributions
    assert (bad.files, bad.doubts[0].path, bad.doubts[0].line) == ({}, "bad/pyproject.toml", 3)
    assert core.files
    assert not core.doubts


def test_stated_packages_settle_a_doubt():
    files = {"odd/pyproject.toml": pyproject("odd", requires=["core"]).replace("hatchling.build", "homemade")}
    files |= {f"odd/lib/{path}": "" for path in ("acme/odd/a.py", "acme/one.py", "acme/other.py")}
    [doubt] = found(files).distributions[0].doubts
    assert '[tool.nslint.distributions."odd"]' in doubt.hint
    [odd] = found(files, stated={"odd": StatedPackages(("acme.odd", "acme.one"), "lib")}).distributions
    assert odd.files == {"acme/odd/a.py": "odd/lib/acme/odd/a.py", "acme/one.py": "odd/lib/acme/one.py"}
    assert (odd.doubts, odd.metadata.requires) == ((), ("core",))
    [odd] = found(files, stated={"odd": StatedPackages(("acme.typo",), "lib")}).distributions
    assert "acme.typo" in odd.doubts[0].reason


def test_stated_packages_are_installed_as_setuptools_would():
    files = {"a/acme/a/__init__.py": "", "a/acme/a/deep/x.py": "", "a/lone.py": ""}
    script = "from setuptools import setup\nimport helper\nsetup(name='a', packages={}, py_modules=['lone'])"
    [known] = found(files | {"a/setup.py": script.format(["acme.a", "acme.a.deep"])}).distributions
    stated = {"a": StatedPackages(("acme.a", "lone"))}
    [unknown] = found(files | {"a/setup.py": script.format("helper.packages()")}, stated=stated).distributions
    assert unknown.installs == known.installs


def test_invalid_requirement_is_a_refusal_at_its_line():
    [broken] = found(part("a", requires=["core", "x >= = 1"])).distributions
    assert (broken.refusal.path, broken.refusal.line) == ("a/pyproject.toml", 9)
    assert "'x >= = 1' is not a valid requirement" in broken.refusal.reason
    assert broken.files
    assert broken.metadata.requires == ("core", "x")


def test_reread_reads_only_what_it_is_told():
    before = found(CORE | part("b") | part("demo"))
    tree = ChangedTree(before.tree, {f"{folder}/src/acme/__init__.py": b"" for folder in ("b", "core", "demo")})
    after = reread(before, tree, ["core", "demo"], Settings())
    assert after.tree is tree
    assert ["acme/__init__.py" in member.files for member in after.distributions] == [False, True, True]
    assert after.distributions[2].set_aside


@pytest.mark.parametrize(("encoding", "line_end", "is_read"), [("utf-8", "\r", True), ("utf-16", "\r\n", False)])
def test_a_lone_setup_cfg_is_never_passed_over(tmp_path, encoding, line_end, is_read):
    text = "# Ours\n[metadata]\nname = one\n[options]\npy_modules = one\n".replace("\n", line_end)
    root = write(tmp_path, {"a/setup.cfg": text.encode(encoding), "a/one.py": ""})
    [found] = nslint_json(root, "list")["distributions"]
    assert (found["files"], bool(found["undetermined"])) == ({"one.py": "a/one.py"} if is_read else {}, not is_read)


def test_a_requirement_is_refused_just_where_packaging_refuses_it():
    rng = random.Random(0)
    pieces = ["a", "B1", "é", "_", "-", ".", " ", ",", ">=", "<", "==", "!=", "~=", "=", "1", "2.0", "\u0663", "*"]
    texts = sorted(
        {rng.choice(["a", "a>=1", ""]) + "".join(rng.choices(pieces, k=rng.randint(1, 4))) for _ in range(4000)}
    )
    files = {"pyproject.toml": f"{BARE}dependencies = {json.dumps(texts)}\n", "bare.py": ""}
    (distribution,) = found(files).distributions
    accepted = []
    for text in texts:
        with suppress(InvalidRequirement):
            Requirement(text.strip())
            accepted.append(text)
    refused = {doubt.reason.partition(" is not a valid")[0] for doubt in distribution.doubts}
    assert [text for text in texts if repr(text) not in refused] == accepted
    assert set(accepted) <= set(distribution.metadata.requires)
