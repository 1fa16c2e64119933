"""What the random projects do not reach: other files of settings, the reasons given, and the edges of the tree."""

import pytest

from nslint.model.errors import FileError
from tests.backends.oracle import assert_agrees, lay_out, read, repository, settings
from tests.support.trees import write

SOURCES = ["src/acme_one/__init__.py", "src/acme_one/old.py", "src/other/__init__.py"]


def hatch(**options):
    return {"hatch": {"build": {"targets": {"wheel": options}}}}


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"hatch.toml": '[build]\npackages = ["src/other"]\n'}, {"other/__init__.py"}),
        ({"hatch.toml": "[envs.default]\n"}, {"acme_one/__init__.py", "acme_one/old.py"}),
        ({".hgignore": "init\nsyntax: glob\nold.py\n"}, {"acme_one/__init__.py"}),
        ({"../../.gitignore": "# a\r\nold.py  \r\n"}, {"acme_one/__init__.py"}),
        ({"../../.gitignore": "old.py\n", ".gitignore": ""}, {"acme_one/__init__.py", "acme_one/old.py"}),
        ({"../../.gitignore": "old.py\nlibs/\n"}, {"acme_one/__init__.py", "acme_one/old.py"}),
    ],
)
def test_hatchlings_other_files(texts, expected, tmp_path):
    files = repository(settings("hatchling", hatch(packages=["src/acme_one"])), SOURCES, texts)
    assert set(assert_agrees(lay_out(tmp_path / "repository", files)).files) == expected


@pytest.mark.parametrize(
    ("backend", "tool", "setting"),
    [
        ("hatchling", hatch(packages=["src/acme_one"], exclude=["old.py"]), "tool.hatch.build.targets.wheel.packages"),
        ("poetry", {"poetry": {"exclude": ["**/old.py"]}}, "tool.poetry.packages"),
        (
            "pdm",
            {"pdm": {"build": {"includes": ["src/acme_one"], "excludes": ["**/old.py"]}}},
            "tool.pdm.build.includes",
        ),
        ("uv", {"uv": {"build-backend": {"wheel-exclude": ["old.py"]}}}, "tool.uv.build-backend.module-name"),
    ],
)
def test_an_exclusion_is_told_from_an_omission(backend, tool, setting):
    distribution = read(repository(settings(backend, tool), SOURCES))
    assert list(distribution.files) == ["acme_one/__init__.py"]
    assert distribution.source_roots == ("libs/one/src",)
    assert distribution.selection.excluded == {"libs/one/src/acme_one/old.py"}
    assert setting in (distribution.selection.listing or distribution.selection.hint)


@pytest.mark.parametrize("backend", ["hatchling", "poetry", "flit", "pdm", "uv", "scikit"])
def test_a_project_at_the_root(backend):
    files = repository(settings(backend, {"scikit-build": {"wheel": {"cmake": False}}}), SOURCES[:1])
    distribution = read({path.removeprefix("libs/one/"): text for path, text in files.items()}, ".")
    assert distribution.files == {"acme_one/__init__.py": "src/acme_one/__init__.py"}
    assert distribution.source_roots == ("src",)


@pytest.mark.parametrize(
    ("backend", "tool", "sources", "cause"),
    [
        ("hatchling", {}, ["acme/x.py"], r"wheel\.packages is not set, and there is no acme_one/__init__\.py"),
        ("hatchling", hatch(**{"force-include": {"gone": "acme"}}), SOURCES, "gone is missing"),
        ("hatchling", hatch(**{"force-include": {"../../../up": "acme"}}), SOURCES, "outside the folder"),
        ("hatchling", hatch(**{"force-include": {"/etc": "acme"}}), SOURCES, "outside the folder"),
        ("hatchling", hatch(exclude=["old\\"]), SOURCES, "exclude cannot be applied"),
        ("poetry", {"poetry": {"packages": [{"include": "gone"}]}}, SOURCES, "matches nothing"),
        ("poetry", {"poetry": {"packages": [{"include": "a", "from": "../../.."}]}}, SOURCES, "outside the folder"),
        ("poetry", {}, ["acme_one/x.py", "acme_one.py"], "must choose between"),
        ("flit", {}, ["acme_one.py", *SOURCES], "could be acme_one.py and src/acme_one"),
        ("pdm", {"pdm": {"build": {"package-dir": "/usr"}}}, SOURCES, "outside the folder"),
        ("uv", {}, ["src/acme_one/x.py"], r"needs src/acme_one/__init__\.py"),
        (
            "uv",
            {"uv": {"build-backend": {"module-name": "a.b"}}},
            ["src/a/__init__.py", "src/a/b/__init__.py"],
            "above it",
        ),
    ],
)
def test_a_refusal_names_its_cause(backend, tool, sources, cause):
    with pytest.raises(FileError, match=cause):
        read(repository(settings(backend, tool), sources))


def test_missing_files_that_are_no_modules_do_not_matter():
    tool = hatch(**{"force-include": {"../../../LICENSE": "LICENSE", "web/app.js": "acme_one/app.js"}})
    assert len(read(repository(settings("hatchling", tool, readme="README.md"), SOURCES)).files) == 2


def test_an_include_reaches_the_wheel_of_an_old_poetry_core():
    pyproject = settings("poetry", {"poetry": {"include": ["extra.py"]}})
    pyproject["tool"]["poetry"] |= pyproject.pop("project")  # poetry-core 1 does not read that table
    for requirement, ships in [
        ("poetry-core>=1.0", False),
        ("poetry-core>=1,<2.0", True),
        ("poetry_core==1.9.1", True),
    ]:
        pyproject["build-system"]["requires"] = [requirement]
        assert ("extra.py" in read(repository(pyproject, [*SOURCES, "extra.py"])).files) == ships


def test_what_pdm_leaves_to_chance_is_a_doubt():
    build = {"includes": ["src/*/old.py"], "excludes": ["**/old.py", "src/acme_one/old.py"]}
    (doubt,) = read(repository(settings("pdm", {"pdm": {"build": build}}), SOURCES)).doubts
    assert "varies from build to build" in doubt.reason


@pytest.mark.parametrize(("boundary", "is_shipped"), [(".hg/requires", False), ("repository/.hg/requires", True)])
def test_hatchling_reads_an_hgignore_above_the_root(tmp_path, boundary, is_shipped):
    root = lay_out(
        tmp_path / "repository", repository(settings("hatchling", hatch(packages=["src/acme_one"])), SOURCES)
    )
    write(tmp_path, {".hgignore": "syntax: glob\nold.py\n", boundary: ""})
    assert ("acme_one/old.py" in assert_agrees(root).files) is is_shipped
