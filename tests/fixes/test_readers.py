"""Which uses of a stray `__init__.py` keep `--fix` from deleting it. test_real_builds.py builds a sample of them."""

import pytest

from tests.fixes.readers import NEEDING_THE_FILE
from tests.fixes.support import fix_in_process
from tests.support.acme import BROKEN, STRAY, plugin
from tests.support.trees import write

OWN = "libs/b/src/acme/b/__init__.py"


def outcome(root, files, stray=STRAY):
    fix_in_process(write(root / "root", files))
    file = root / "root" / stray
    return "deleted" if not file.exists() else "extended" if "extend_path" in file.read_text() else "declined"


@pytest.mark.parametrize("code", NEEDING_THE_FILE)
def test_code_that_needs_the_file_keeps_it(tmp_path, code):
    assert outcome(tmp_path, BROKEN | {OWN: code}) == "extended"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("libs/b/cmake/python/CMakeLists.txt", "configure_file(../../src/acme/__init__.py x COPYONLY)", "extended"),
        ("libs/b/BUILD.bazel", 'py_library(srcs = ["src/acme/__init__.py"])', "extended"),
        ("libs/b/Dockerfile", "COPY src/acme/__init__.py src/acme/", "extended"),
        ("Dockerfile", "COPY libs/b/src/acme/__init__.py src/acme/", "extended"),
        ("Dockerfile", "COPY libs/a/src/acme/a/__init__.py src/acme/a/", "deleted"),
        ("libs/b/Dockerfile", "# COPY src/acme/__init__.py src/acme/", "deleted"),
        ("libs/b/tox.ini", "[flake8]\nper-file-ignores = __init__.py:F401", "deleted"),
    ],
)
def test_a_tool_that_names_the_file_keeps_it(tmp_path, path, text, expected):
    assert outcome(tmp_path, BROKEN | {path: text}) == expected


@pytest.mark.parametrize(
    ("listing", "expected"),
    [
        ("walk_packages(acme.__path__, 'acme.')", "extended"),
        ("iter_modules(acme.__path__)", "extended"),
        ("iter_modules(acme.ext.__path__)", "deleted"),
        ("walk_packages(__path__)", "deleted"),
    ],
)
def test_a_package_that_the_host_finds_with_pkgutil_keeps_its_file(tmp_path, listing, expected):
    stray = "libs/b/src/acme/ext/__init__.py"
    files = plugin("a") | plugin("b", requires=["acme-a"]) | plugin("c") | {stray: ""}
    files |= {f"libs/{name}/src/acme/ext/{name}.py": "x = 1\n" for name in "bc"}
    files["libs/a/src/acme/a/__init__.py"] = f"import acme, pkgutil\ndef plugins(): return pkgutil.{listing}\n"
    assert outcome(tmp_path, files, stray) == expected
