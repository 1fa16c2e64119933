"""Bounds that markers split, and bounds that outside packages imply, against what uv really resolves."""

import re
import subprocess
import sys

import pytest
from uv import find_uv_bin

import nslint
from tests.audit.support import wheel_files, write_zip
from tests.releases.support import commit, member, with_plugin
from tests.support.trees import nslint as run
from tests.support.trees import nslint_json, write

NEEDS_B = "from acme.core import B"  # which acme-core has from 1.1 on


def check(root):
    return nslint.check(root, releases=True, select=["bound-too-low"])


def publish(index, name, version="1.0", requires=()):
    index.mkdir(exist_ok=True)
    headers = "".join(f"Requires-Dist: {text}\n" for text in requires)
    write_zip(index / f"{name.replace('-', '_')}-{version}-py3-none-any.whl", wheel_files(name, {}, headers, version))


@pytest.fixture
def index(tmp_path):
    for version in "1.0", "1.1", "1.2":
        publish(tmp_path / "index", "acme-core", version)
    return tmp_path / "index"


def uv(index, *arguments, **options):
    command = [find_uv_bin(), *arguments, "--no-index", "--no-config", "--find-links", index, "-p", sys.executable]
    return subprocess.run(command, text=True, capture_output=True, check=True, **options).stdout


def oldest_core(index, requires, python="3.10", platform="linux"):
    target = ("--python-version", python, "--python-platform", platform)
    pins = uv(index, "pip", "compile", "-", "--resolution=lowest", *target, input="\n".join(requires))
    return re.search(r"acme-core==(\S+)", pins)[1]


BEFORE, FROM = "python_version < '3.12'", "python_version >= '3.12'"
# The plugin's requirements, the sdk's, and the system that the finding names.
MARKERS = {
    "too low for old Pythons": ([f"acme-core>=1.0; {BEFORE}", f"acme-core>=1.1; {FROM}"], [], "3.10 on Linux"),
    "too low for new Pythons": ([f"acme-core>=1.1; {BEFORE}", f"acme-core>=1.0; {FROM}"], [], "3.12 on Linux"),
    "ranges that do not meet": ([f"acme-core==1.0; {BEFORE}", f"acme-core>=1.1; {FROM}"], [], "3.10 on Linux"),
    "raised for some": (["acme-core>=1.0", f"acme-core>=1.1; {BEFORE}"], [], "3.12 on Linux"),
    "too low for Windows": (["acme-core>=1.0", "acme-core>=1.1; os_name != 'nt'"], [], "3.10 on Windows"),
    "raised for some by the sdk": (["acme-core>=1.0", "acme-sdk>=1.0"], [f"acme-core>=1.1; {BEFORE}"], "3.12 on Linux"),
    "high enough for all": ([f"acme-core>=1.1; {BEFORE}", f"acme-core>=1.2; {FROM}"], [], None),
    "each raised by another": (
        ["acme-core>=1.0", f"acme-core>=1.1; {FROM}", "acme-sdk>=1.0"],
        [f"acme-core>=1.1; {BEFORE}"],
        None,
    ),
}


@pytest.mark.parametrize(("requires", "of_sdk", "system"), MARKERS.values(), ids=MARKERS)
def test_a_bound_that_markers_split_is_judged_for_each_case(root, index, requires, of_sdk, system):
    publish(index, "acme-sdk", requires=of_sdk)
    files = member("core", "1.3", "A = B = C = 1") | member("sdk", "1.0", requires=of_sdk)
    report = check(commit(root, files | member("web", "0.1", NEEDS_B, requires)))

    systems = [(python, platform) for python in ("3.10", "3.12") for platform in ("Linux", "Windows")]
    failing = [f"{py} on {name}" for py, name in systems if oldest_core(index, requires, py, name.lower()) == "1.0"]
    assert failing[:1] == ([system] if system else [])
    assert [(finding.severity, finding.notes[1]) for finding in report.findings] == [
        ("error", f"Markers decide the requirements. That release is allowed for Python {first}, for one.")
        for first in failing[:1]
    ]
    assert report.notes == ()


def test_fix_raises_only_the_line_that_is_too_low(root):
    with_plugin(root, NEEDS_B, [f"acme-core>=1.2; {FROM}", f"acme-core>=1.0; {BEFORE}"])
    run(root, "check", "--releases", "--fix")
    assert f'["acme-core>=1.2; {FROM}", "acme-core>=1.1; {BEFORE}"]' in (root / "web/pyproject.toml").read_text()


def test_an_import_for_new_pythons_is_held_to_their_bound_alone(root):
    code = f"import sys\nif sys.version_info >= (3, 12):\n    {NEEDS_B}\n"
    assert check(with_plugin(root, code, [f"acme-core>=1.0; {BEFORE}", f"acme-core>=1.1; {FROM}"])).findings == ()
    assert check(with_plugin(root, code, [f"acme-core>=1.1; {BEFORE}", f"acme-core>=1.0; {FROM}"])).errors


def test_the_marker_of_an_old_release_binds_too(root):
    commit(root, member("core", "1.2", "B = 1") | member("sdk", "1.0", requires=[f"acme-core>=1.1; {FROM}"]), "sdk@1.0")
    web = member("web", "0.1", NEEDS_B, ["acme-core>=1.0", "acme-sdk==1.0"], tail='requires-python = ">=3.12"')
    assert check(commit(root, member("core", "1.3", "B = 1") | member("sdk", "1.1") | web)).findings == ()


# An outside package, what it requires, and whether the plugin has a lock file.
OUTSIDE = {
    "named for the family": ("acme-cloud", ["acme-core>=1.1"], False),
    "shown by the lock": ("gadget", ["acme-core>=1.1"], True),
    "cleared by the lock": ("acme-cloud", [], True),
    "unrelated": ("gadget", [], False),
}


@pytest.mark.parametrize(("name", "its_requirements", "is_locked"), OUTSIDE.values(), ids=OUTSIDE)
def test_a_bound_that_an_outside_package_may_raise_is_no_error(root, index, name, its_requirements, is_locked):
    publish(index, name, requires=its_requirements)
    with_plugin(root, NEEDS_B, requires := ["acme-core>=1.0", name])
    if is_locked:
        uv(index, "lock", cwd=root / "web")
    [finding] = check(root).findings
    if oldest_core(index, requires) == "1.0":
        assert finding.severity == "error"
    else:
        assert finding.severity == "warning"
        assert finding.notes[1].startswith(f"{name} is not in this repository, and may require a later acme-core.")


def test_what_the_sibling_itself_requires_cannot_raise_the_bound(tmp_path):
    commit(tmp_path, member("core", "1.0", requires=["acme-common"]), "v1.0")
    with_plugin(tmp_path, NEEDS_B, ["acme-core>=1.0", "acme-common"])
    assert [finding.severity for finding in check(tmp_path).findings] == ["error"]


def test_an_outside_package_may_rule_out_an_archive_too(tmp_path):
    write(tmp_path, member("core", "1.3", "B = 1") | member("web", "0.1", NEEDS_B, ["acme-core", "acme-cloud"]))
    wheel = write_zip(
        tmp_path / "acme_core-1.0-py3-none-any.whl", wheel_files("acme_core", {"acme/core/__init__.py": ""})
    )
    findings = nslint_json(tmp_path, "check", "--with", wheel.name)["findings"]
    assert [(finding["rule"], finding["severity"]) for finding in findings] == [("bound-too-low", "warning")]
