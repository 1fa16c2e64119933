"""rapids-build-backend, against real builds without CUDA."""

import zipfile

import pytest

from nslint.backends.refusals import BuildError
from nslint.model.errors import FileError
from tests.backends.oracle import FOLDER, build_in_own_process, lay_out, read, repository, settings
from tests.support.trees import nslint_json, write

DEPENDENCIES = """
files:
  run: {output: pyproject, pyproject_dir: ".", extras: {table: project}, includes: [run]}
dependencies:
  run:
    common:
      - {output_types: pyproject, packages: [rewritten]}
"""


def wrapped(backend, tool=None, texts=None, name="acme-one", **table):
    table = {"build-backend": backend, "disable-cuda": True} | table
    tool = {"rapids-build-backend": {key: value for key, value in table.items() if value}, **(tool or {})}
    pyproject = settings("setuptools", tool, name, dependencies=["stated"])
    pyproject["build-system"]["build-backend"] = "rapids_build_backend.build"
    return repository(pyproject, ["acme_one/__init__.py", "acme_one/deep/x.py", "other/y.py"], texts)


@pytest.mark.parametrize(
    ("backend", "tool"),
    [
        ("setuptools.build_meta", {"setuptools": {"packages": ["acme_one"]}}),
        ("scikit_build_core.build", {"scikit-build": {"wheel": {"cmake": False, "packages": ["acme_one", "other"]}}}),
        ("hatchling.build", None),
    ],
)
def test_against_real_wheels(tmp_path, backend, tool):
    root = lay_out(tmp_path / "repository", wrapped(backend, tool, {"dependencies.yaml": DEPENDENCIES}))
    distribution = read(wrapped(backend, tool))
    with zipfile.ZipFile(build_in_own_process(root, "wheel")) as archive:
        assert {name for name in archive.namelist() if name.endswith(".py")} == set(distribution.files)
        assert b"Requires-Dist: rewritten" in archive.read("acme_one-1.0.dist-info/METADATA")
    assert not distribution.doubts
    assert not distribution.metadata.requires_known


def test_it_needs_a_backend():
    with pytest.raises(BuildError, match="build-backend is missing"):
        read(wrapped(None))


@pytest.mark.parametrize("backend", ["unheard_of.build", "rapids_build_backend.build", ["a list"]])
def test_a_backend_without_a_reader_is_named(backend):
    with pytest.raises(FileError, match=r"tool\.rapids-build-backend\.build-backend") as raised:
        read(wrapped(backend))
    assert not isinstance(raised.value, BuildError)


def test_a_module_for_the_commit_is_a_doubt():
    assert read(wrapped("hatchling.build", **{"commit-files": ["acme_one/_commit.py"]})).doubts


def test_projects_that_include_one_cmake_file_get_one_finding(tmp_path):
    files = {"cmake/shared.cmake": ""}
    for name in ("one", "two"):
        own = wrapped("scikit_build_core.build", texts={"CMakeLists.txt": "include(../cmake/shared.cmake)"}, name=name)
        files |= {path.replace(FOLDER, name): text for path, text in own.items()}
    (finding,) = nslint_json(write(tmp_path, files), "check", "--select", "undetermined")["findings"]
    assert "2 projects are built with cmake/shared.cmake" in finding["message"]
