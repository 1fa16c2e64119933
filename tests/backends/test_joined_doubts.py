"""Doubts with one cause are one finding, and a baseline still judges each."""

import os

import pytest

from tests.support.trees import nslint, nslint_json, project, write

SCRIPT = "import setuptools, {0}\nsetuptools.setup(name='{1}',\n    packages={0}.scan(),\n    {2})\n"
BASELINE = ("--baseline", "baseline.json")
SECOND_DOUBT = "cffi_modules=['build.py:ffi']"


def findings(root, *arguments):
    return nslint_json(root, "check", *arguments)["findings"]


def test_the_doubts_of_one_script(tmp_path):
    write(tmp_path, {"a/setup.py": SCRIPT.format("tools", "a", SECOND_DOUBT)})
    (finding,) = findings(tmp_path)
    assert sorted(instance["line"] for instance in finding["instances"]) == [3, 4]
    assert "cffi_modules" in finding["message"]
    assert "packages depends on" in finding["notes"][0]


def test_a_shared_helper_takes_a_scripts_other_doubts_along(tmp_path):
    write(tmp_path, {"a/setup.py": SCRIPT.format("tools", "a", SECOND_DOUBT)})
    write(tmp_path, {"b/setup.py": SCRIPT.format("tools", "b", "")})
    (finding,) = findings(tmp_path)
    assert "2 projects are built with tools" in finding["message"]
    assert "packages depends on" in finding["notes"][1]
    assert len(finding["instances"]) == 3


def test_a_further_doubt_of_a_script_is_new(tmp_path):
    write(tmp_path, {"a/setup.py": SCRIPT.format("tools", "a", SECOND_DOUBT)})
    nslint(tmp_path, "check", "--update-baseline", *BASELINE)
    assert not findings(tmp_path, *BASELINE)
    write(tmp_path, {"a/setup.py": SCRIPT.format("tools", "a", "")})
    assert not findings(tmp_path, *BASELINE)
    write(tmp_path, {"a/setup.py": SCRIPT.format("tools", "a", f"{SECOND_DOUBT}, rust_extensions=[1]")})
    assert len(findings(tmp_path, *BASELINE)) == 1


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_dangling_links(tmp_path):
    write(tmp_path, project("a", {"one/__init__.py": ""}) | project("b", {"two/__init__.py": ""}))
    for link in ("a/src/one/first", "a/src/one/second", "b/src/two/first"):
        (tmp_path / link).symlink_to("nowhere")
    assert [len(finding["instances"]) for finding in findings(tmp_path)] == [2, 0]
    nslint(tmp_path, "check", "--update-baseline", *BASELINE)
    (tmp_path / "a/src/one/third").symlink_to("nowhere")
    assert [finding["path"] for finding in findings(tmp_path, *BASELINE)] == ["a/src/one/third"]


def test_a_doubt_that_moves_from_the_backend_to_its_cmake_file_is_not_new(tmp_path):
    write(tmp_path, {"a/CMakeLists.txt": "include(rules.cmake)\n"})
    settings = '[project]\nname = "a"\nversion = "1"\n[build-system]\nrequires = []\nbuild-backend = "{}"\n'
    write(tmp_path, {"a/pyproject.toml": settings.format("unread.build"), "a/a/__init__.py": ""})
    nslint(tmp_path, "check", "--update-baseline", *BASELINE)
    write(tmp_path, {"a/pyproject.toml": settings.format("scikit_build_core.build")})
    assert [finding["path"] for finding in findings(tmp_path)] == ["a/CMakeLists.txt"]
    assert not findings(tmp_path, *BASELINE)


def test_a_shared_wrapper_of_setup_may_find_packages_where_setuptools_does_not(tmp_path):
    script = "from acme_setup import setup\nsetup(name='{0}', version='1', packages=['{0}'])\n"
    for name in "ab":
        write(tmp_path, {f"{name}/setup.py": script.format(name), f"{name}/Lib/{name}/__init__.py": ""})
    (finding,) = findings(tmp_path)
    assert "2 projects are built with acme_setup" in finding["message"]
