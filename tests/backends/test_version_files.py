"""versioningit writes a version module before the build.

The expected files are those of real builds. The plugin is not installed here, where it would take part in every
setuptools build of the other tests.
"""

import pytest

from tests.backends.oracle import read, repository, settings

FILE = "acme_one/_version.py"
WRITE = {"default-version": "1", "write": {"file": FILE}}
SOURCE = {"source": "versioningit"}
IGNORED = {".gitignore": "_version.py\n"}
OWN_FILE = {"versioningit.toml": f'[tool.versioningit]\ndefault-version = "1"\nwrite.file = "{FILE}"\n'}


def versioned(backend, tool, texts=None, plugin="versioningit"):
    pyproject = settings(backend, tool, dynamic=["version"])
    del pyproject["project"]["version"]
    pyproject["build-system"]["requires"] = [backend, plugin]
    return repository(pyproject, ["acme_one/__init__.py"], texts)


CASES = [
    (versioned("setuptools", {"versioningit": WRITE}), True),
    (versioned("setuptools", {"versioningit": WRITE}, IGNORED), True),
    (versioned("setuptools", {}, OWN_FILE), True),
    (versioned("setuptools", {"versioningit": WRITE}, plugin="wheel"), False),
    (versioned("hatchling", {"hatch": {"version": SOURCE}, "versioningit": WRITE}), True),
    (versioned("hatchling", {"hatch": {"version": SOURCE | WRITE}}), True),
    (versioned("hatchling", {"hatch": {"version": SOURCE}}, OWN_FILE), True),
    (versioned("hatchling", {"hatch": {"version": SOURCE | WRITE}}, IGNORED), False),
    (versioned("hatchling", {"hatch": {"version": SOURCE | WRITE, "build": {"artifacts": [FILE]}}}, IGNORED), True),
]


@pytest.mark.parametrize(("files", "ships"), CASES)
def test_the_version_module_is_selected_like_any_other_file(files, ships):
    distribution = read(files)
    assert set(distribution.files) == {"acme_one/__init__.py", *[FILE] * ships}
    assert distribution.doubts == ()


@pytest.mark.parametrize("backend", ["setuptools", "hatchling"])
def test_a_write_method_of_the_projects_own_is_a_doubt(backend):
    write = {"method": {"module": "stamp", "value": "write"}}
    (doubt,) = read(versioned(backend, {"hatch": {"version": SOURCE}, "versioningit": {"write": write}})).doubts
    assert doubt.reason.startswith("tool.versioningit.write.method is code")
