"""Tell the source files that are meant to be imported from those that merely lie beside them."""

from __future__ import annotations

from functools import cache

from nslint.model.names import normalise

# Folders and modules that support a project, and are no part of what it offers.
SUPPORT_NAMES = frozenset(
    {"test", "tests", "testing", "unittests", "unit_tests", "integration_tests", "fixtures", "testdata", "test_data"}
    | {"doc", "docs", "documentation", "example", "examples", "sample", "samples", "demo", "demos", "notebooks"}
    | {"benchmark", "benchmarks", "scripts", "build", "dist", "setup", "conftest", "noxfile", "hatch_build"}
)
# Folders that hold packages, and are not meant to be one.
SOURCE_FOLDERS = ("src", "lib", "python", "source", "sources")
_WORDS_OF_DEVELOPMENT = frozenset({"test", "tests", "testing", "dev", "develop", "development", "ci", "docs", "lint"})
_TEST_PACKAGES = frozenset({"test", "tests", "unittests", "unit_tests", "integration_tests", "conftest"})


@cache
def is_support(part: str) -> bool:
    """Whether one part of a dotted name marks tests, docs, samples or build scripts."""
    return part in SUPPORT_NAMES or part.startswith(("test_", "tests_")) or part.endswith(("_test", "_tests"))


def is_among_support(path: str) -> bool:
    """Whether a file is such a module, or lies in such a folder."""
    return any(map(is_support, path.removesuffix(".py").split("/")))


def is_for_development(name: str) -> bool:
    """Whether a word in the name of a file or an extra says that it serves work on the project, and not its users."""
    return not _WORDS_OF_DEVELOPMENT.isdisjoint(normalise(name).split("-"))


def is_test_name(name: str) -> bool:
    """Whether an import name lies in a package of tests. `testing` and `x.test` are often a library's public API."""
    parts = name.split(".")
    return parts[0] in _TEST_PACKAGES or "tests" in parts


def is_shared_by_tests(level: str) -> bool:
    """The same, for a name that several distributions ship. No one of them offers that `x.test` as its API."""
    return is_test_name(level) or "test" in level.split(".")


def is_never_imported(wheel_path: str) -> bool:
    """Whether a shipped file is a test outside any real package, or a tool's script: it is found by its path."""
    if wheel_path in ("noxfile.py", "setup.py", "hatch_build.py"):
        return True
    top, file_name = wheel_path.partition("/")[0], wheel_path.rpartition("/")[2]
    is_test = file_name.startswith("test_") or file_name.endswith("_test.py") or file_name == "conftest.py"
    return is_test and (top == file_name or top in SUPPORT_NAMES)
