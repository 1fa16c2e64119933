"""Environments that pip and uv really made, against their own interpreter."""

import shutil
from pathlib import Path

import editables
import pytest

from tests.audit.support import (
    explained_origins,
    findings,
    real_origins,
    run_installer,
    site_packages,
    summary,
    write_wheel,
)
from tests.support.real import build, make_environment
from tests.support.trees import EXTEND_PATH, project, pyproject, write

installers = pytest.mark.parametrize("installer", ["pip", "uv"])

DECLARE = '__import__("pkg_resources").declare_namespace(__name__)\n'
MESON = "project('m')\npy = import('python').find_installation()\n" + (
    "install_subdir('meson_ns', install_dir: py.get_install_dir(), exclude_files: 'part/left_out.py')\n"
)


def native_project(name, backend, tail=""):
    return pyproject(name, tail=tail).replace("hatchling.build", backend)


PROJECTS = {
    **project("hatch", {"acme/hatch/__init__.py": "", "open/hatch.py": ""}),
    **project("stray", {"acme/__init__.py": "", "acme/stray.py": ""}),
    **project("extends", {"legacy/__init__.py": EXTEND_PATH, "legacy/extends.py": ""}),
    "finder/pyproject.toml": pyproject(
        "finder",
        "setuptools",
        tail='[tool.setuptools]\npackages = ["acme.found", "deep.er.found"]\npy-modules = ["lone"]',
    ),
    **dict.fromkeys(["finder/acme/found/__init__.py", "finder/deep/er/found/__init__.py", "finder/lone.py"], ""),
    "exact/pyproject.toml": pyproject("exact", tail="[tool.hatch.build]\ndev-mode-exact = true"),
    **dict.fromkeys(["exact/exact/__init__.py", "exact/exact/inner.py", "exact/not_exposed.py"], ""),
    "flit/pyproject.toml": pyproject("open.flit", "flit"),
    "flit/open/flit/__init__.py": "",
    "old/setup.py": 'from setuptools import setup\nsetup(name="old", packages=["pinned", "pinned.old"], '
    'namespace_packages=["pinned"])',
    "old/pinned/__init__.py": DECLARE,
    "old/pinned/old/__init__.py": "",
    "scikit/pyproject.toml": native_project(
        "scikit", "scikit_build_core.build", "[tool.scikit-build]\nwheel.cmake = false"
    ),
    **dict.fromkeys(["scikit/src/scikit/__init__.py", "scikit/src/scikit/inner.py"], ""),
    "meson/pyproject.toml": native_project("m", "mesonpy"),
    "meson/meson.build": MESON,
    **dict.fromkeys(["meson/meson_ns/part/__init__.py", "meson/meson_ns/part/left_out.py"], ""),
}
WHEEL = ["acme/wheel.py", "open/wheel.py", "legacy/wheel.py", "pinned/wheel.py", "deep/wheel.py", "meson_ns/wheel.py"]
MODULES = [
    *(path.removesuffix(".py").replace("/", ".") for path in WHEEL),
    *("acme", "acme.hatch", "acme.stray", "acme.found", "open", "open.hatch", "open.flit", "legacy", "legacy.extends"),
    *("deep.er.found", "lone", "exact", "exact.inner", "not_exposed", "pinned.old", "scikit", "scikit.inner"),
    *("meson_ns.part", "meson_ns.part.left_out", "editables.redirector", "absent"),
]


def editable(*folders):
    return [argument for folder in folders for argument in ("-e", folder)]


@installers
def test_origins_equal_those_of_the_interpreter(tmp_path, installer):
    root = write(tmp_path / "my projects", PROJECTS)
    python = make_environment(tmp_path / "env")
    run_installer(installer, python, "install", *editable(*sorted(root.iterdir())))
    run_installer(installer, python, "install", write_wheel(tmp_path, "plain", dict.fromkeys(WHEEL, "")))
    shutil.copytree(Path(editables.__file__).parent, site_packages(tmp_path / "env") / "editables")

    expected = real_origins(python, MODULES)
    assert expected["acme.hatch"] is None
    assert all(expected[name] for name in ("acme.found", "exact.inner", "pinned.old", "scikit.inner", "meson_ns.part"))
    for folder in (tmp_path, root / "hatch/src/acme"):
        assert explained_origins(folder, tmp_path / "env", MODULES) == expected

    found = {finding["path"]: finding for finding in findings(tmp_path, "--venv", "env")}
    assert not {"undetermined", "broken-install"} & {finding["rule"] for finding in found.values()}
    stray = found["my projects/stray/src/acme/__init__.py"]
    assert {claim["module"] for claim in stray["hidden"]} == {"acme.hatch", "acme.wheel"}


@installers
def test_damage_that_an_installer_leaves(tmp_path, installer):
    python = make_environment(tmp_path / "env")
    site = site_packages(tmp_path / "env").relative_to(tmp_path).as_posix()
    first = {"ns/__init__.py": EXTEND_PATH, "ns/first.py": "", "util.py": "A = 1\n", "data.txt": "1"}
    second = {"ns/__init__.py": "# licence\n" + EXTEND_PATH, "ns/second.py": "", "util.py": "B = 2\n", "data.txt": "2"}
    run_installer(installer, python, "install", write_wheel(tmp_path, "first", first))
    assert summary(tmp_path, "--venv", "env") == []

    run_installer(installer, python, "install", write_wheel(tmp_path, "second", second))
    [found] = findings(tmp_path, "--venv", "env")
    assert (found["rule"], found["severity"], found["path"]) == ("broken-install", "error", f"{site}/util.py")
    assert found["message"] == "second overwrote 1 module of first"

    run_installer(installer, python, "uninstall", "second")
    assert real_origins(python, ["util"]) == explained_origins(tmp_path, "env", ["util"]) == {"util": None}
    assert summary(tmp_path, "--venv", "env") == [("broken-install", "error", f"{site}/first-1.0.dist-info/RECORD")]


@installers
def test_leftover_folder_hides_an_editable_that_later_goes_stale(tmp_path, installer):
    write(tmp_path, {"tool/pyproject.toml": pyproject("tool", "setuptools"), "tool/tool/__init__.py": "RUN = 1\n"})
    python = make_environment(tmp_path / "env")
    site = site_packages(tmp_path / "env").relative_to(tmp_path).as_posix()
    run_installer(installer, python, "install", "-e", tmp_path / "tool")
    assert summary(tmp_path, "--venv", "env") == summary(tmp_path / "tool/tool", "--venv", "../../env") == []

    write(tmp_path / site, {"tool/old/__pycache__/__init__.cpython-311.pyc": ""})
    assert real_origins(python, ["tool"]) == explained_origins(tmp_path, "env", ["tool"]) == {"tool": None}
    assert summary(tmp_path, "--venv", "env") == [("broken-install", "error", f"{site}/tool")]

    (tmp_path / "tool").rename(tmp_path / "moved")
    assert summary(tmp_path, "--venv", "env") == [
        ("broken-install", "error", f"{site}/__editable__.tool-1.0.pth"),
        ("broken-install", "warning", f"{site}/tool"),
    ]


def test_strict_editable_and_namespace_lines_of_a_wheel(tmp_path):
    write(tmp_path, {path: text for path, text in PROJECTS.items() if path.startswith(("old/", "finder/"))})
    python = make_environment(tmp_path / "env")
    run_installer("uv", python, "install", "-e", tmp_path / "finder", "-C", "editable_mode=strict")
    run_installer("uv", python, "install", build(tmp_path / "old", tmp_path / "dist"))
    modules = ["acme.found", "lone", "pinned.old"]
    assert explained_origins(tmp_path, "env", modules) == real_origins(python, modules)
    assert summary(tmp_path, "--venv", "env") == []
