"""Which uses of a stray `__init__.py` keep `--fix` from deleting it. test_real_builds.py builds a sample of them."""

import os

import pytest

import nslint
from nslint.model.limits import MAX_FILE_BYTES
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


READER = "import acme, os\nHERE = os.path.dirname(acme.__file__)\n"
APP = "libs/app/src/acme/app/views.py"
DYNAMIC = "from setuptools import setup\nimport os\nsetup(name='app', py_modules=[], install_requires=os.environ['A'])"
# With so many modules, a plain check reads only what can be installed with the stray file.
LARGE = {f"libs/c/src/acme/c/m{number}.py": "" for number in range(1001)}
APP_NEEDING_B = plugin("app", requires=["acme-b"])
EXTRA_FOR_B = "optional-dependencies.more = ['acme-b']"
UNREADABLE = READER + "#" * MAX_FILE_BYTES

READERS = {
    "newer syntax": APP_NEEDING_B | {APP: "type Row[T = int] = list[T]\n" + READER},
    "a newer f-string": APP_NEEDING_B | {APP: 'import acme\nHERE = f"{acme.__file__ + "/.."}"\n'},
    "a lazy import": APP_NEEDING_B | {APP: "lazy import acme\nHERE = acme.__file__\n"},
    "no known syntax": APP_NEEDING_B | {APP: "future $yntax\n" + READER},
    "too large": APP_NEEDING_B | {APP: UNREADABLE},
    "its own extra": plugin("app", tail=EXTRA_FOR_B) | {APP: READER},
    "a sibling's extra": plugin("a", tail=EXTRA_FOR_B) | plugin("app", requires=["acme-a[more]"]) | {APP: READER},
    "unknown requirements": {"app/setup.py": DYNAMIC, "app/main.py": READER},
    "a dependent's test": APP_NEEDING_B | {"libs/app/tests/test_it.py": READER},
    "a dependent's pkgutil": APP_NEEDING_B | {APP: "import acme, pkgutil\npkgutil.get_data('acme', 'x')"},
}


def promise(root):
    [finding] = [finding for finding in nslint.check(root).findings if finding.path == STRAY]
    return finding.remedy


@pytest.mark.parametrize("reader", READERS)
def test_a_reader_that_is_hard_to_see_keeps_the_file(tmp_path, reader):
    assert "extend_path" in promise(write(tmp_path / "root", BROKEN | LARGE | READERS[reader]))
    assert outcome(tmp_path, {}) == "extended"


@pytest.mark.parametrize("path", ["scripts/release.py", "libs/a/src/acme/a/paths.py"])
def test_a_reader_that_does_not_require_the_owner_keeps_the_file(tmp_path, path):
    assert "extend_path" in promise(write(tmp_path / "root", BROKEN | {path: READER}))
    assert outcome(tmp_path, LARGE) == "extended"


@pytest.mark.parametrize(
    "files",
    [
        {"libs/a/src/acme/a/table.py": UNREADABLE},
        {"libs/b/src/acme/b/rows.py": "import acme, os\ntype Row = list[int]\nHERE = os.__file__\n"},
        {"libs/b/tools/old.py": "import os\nprint os.__file__\n"},
        {"libs/a/src/acme/__init__.py": "", "libs/a/src/acme/a/paths.py": READER},
    ],
    ids=["never installed with it", "only has a type alias", "never names the package", "has a file of its own"],
)
def test_code_that_cannot_need_the_file_does_not_keep_it(tmp_path, files):
    assert outcome(tmp_path, BROKEN | files) == "deleted"


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_module_that_is_linked_from_outside_keeps_the_file(tmp_path):
    write(tmp_path, {"outside.py": READER})
    (write(tmp_path / "root", BROKEN) / "libs/b/src/acme/b/paths.py").symlink_to(tmp_path / "outside.py")
    assert outcome(tmp_path, {}) != "deleted"
