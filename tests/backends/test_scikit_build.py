"""scikit-build-core's CMake side. Its Python packages are among the random projects."""

import shutil

import pytest

from tests.backends.oracle import assert_agrees, build_in_own_process, importable, lay_out, read, repository, settings

START = "cmake_minimum_required(VERSION 3.15)\nproject(${SKBUILD_PROJECT_NAME} LANGUAGES C)\n"
SOURCES = ["src/acme_one/__init__.py", "extra/helper.py", "extra/more/x.py", "logo.png"]


def project(script, texts=None, **table):
    texts = {"CMakeLists.txt": START + script, **(texts or {})}
    return repository(settings("scikit", {"scikit-build": table}), SOURCES, texts)


@pytest.mark.skipif(not (shutil.which("cmake") and shutil.which("cc")), reason="needs CMake and a C compiler")
def test_plain_installs_are_what_cmake_builds(tmp_path):
    script = """
find_package(Python COMPONENTS Interpreter Development.Module REQUIRED)
set(NAME _core)  # install(nothing)
Python_add_library(${NAME} MODULE x.c WITH_SOABI)
install(TARGETS ${NAME} LIBRARY DESTINATION ${PROJECT_NAME})
add_subdirectory(extra)
"""
    inner = 'INSTALL(FILES helper.py DESTINATION "acme_one" RENAME aid.py)\n'
    inner += "install(DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/more DESTINATION ${SKBUILD_PLATLIB_DIR}/acme)\n"
    generate = [{"path": "acme_one/_version.py", "template": "version = '${version}'"}]
    files = project(script, {"x.c": "int x;\n", "extra/CMakeLists.txt": inner}, generate=generate)
    distribution = assert_agrees(lay_out(tmp_path / "repository", files), build_in_own_process)
    own = {f"acme_one/{name}" for name in ("__init__.py", "_core.so", "aid.py", "_version.py")}
    assert importable(distribution.files) == own | {"acme/more/x.py"}


def test_the_install_folder_is_put_before_each_destination():
    files = project(
        "pybind11_add_module(_core x.cpp)\ninstall(TARGETS _core DESTINATION .)", wheel={"install-dir": "acme_one"}
    )
    assert read(files).files["acme_one/_core.so"] == "libs/one/src/acme_one/_core.so"


@pytest.mark.parametrize(
    "script",
    [
        "if(WIN32)\ninstall(FILES extra/helper.py DESTINATION .)\nendif()",
        "install(FILES ${FOUND} DESTINATION .)",
        "install(FILES extra/helper.py DESTINATION ${SOMEWHERE})",
        "install(TARGETS made_elsewhere DESTINATION .)",
        "add_library(a MODULE x.c)\nset_property(TARGET a PROPERTY OUTPUT_NAME b)\ninstall(TARGETS a DESTINATION .)",
        'install(CODE "anything")',
        "add_subdirectory(../../../outside)",
    ],
)
def test_what_only_cmake_knows_is_a_doubt(script):
    distribution = read(project(script))
    assert [doubt.path for doubt in distribution.doubts] == ["libs/one/CMakeLists.txt"]
    assert list(distribution.files) == ["acme_one/__init__.py"]


def test_uncertain_data_and_plain_libraries_are_no_doubt():
    script = (
        "if(A)\ninstall(FILES logo.png DESTINATION .)\nendif()\nadd_library(a x.c)\ninstall(TARGETS a DESTINATION lib)"
    )
    assert read(project(script)).doubts == ()


def test_an_override_of_the_packages_is_a_doubt():
    overrides = [{"if": {"platform-system": "win32"}, "wheel": {"packages": []}}]
    (doubt,) = read(project("", overrides=overrides)).doubts
    assert doubt.reason.startswith("tool.scikit-build.overrides")
