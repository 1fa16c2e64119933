"""Environments that uv and pip really made, each broken in one way, against their own interpreter."""

import random
import shlex
import subprocess
import sys
import sysconfig
from typing import NamedTuple

import pytest
from uv import find_uv_bin

from tests.audit.support import run_installer, write_wheel
from tests.support.real import SCALE, make_environment
from tests.support.trees import pyproject, write
from tests.why.support import real_status, shell_variables, why

NAMESPACES = ["acme", "corp.plugins", "lab"]
WORDS = ["billing", "invoices", "reports", "storage", "payments", "shipping", "catalog"]


class Planted(NamedTuple):
    module: str
    kind: str
    named: str  # what the cause must mention
    variables: dict | None = None
    is_mended_by_command: bool = False


class World:
    """A repository of two plugins of one namespace, and an empty .venv."""

    def __init__(self, root, seed, installer):
        self.random = random.Random(seed)
        self.root, self.installer = root, installer
        self.namespace = self.random.choice(NAMESPACES)
        self.top = self.namespace.partition(".")[0]
        self.one, self.other, self.extra = self.random.sample(WORDS, 3)
        self.module = f"{self.namespace}.{self.one}"
        self.source_root = {word: self.random.choice(["src", "."]) for word in (self.one, self.other)}
        self.backend = self.random.choice(["hatchling", "setuptools"])
        for word in (self.one, self.other):
            self.write_settings(word)
            write(root, {f"{self.package(word)}/__init__.py": "import json\nVALUE = 1\n"})
        subprocess.run(["git", "init", "-q", root], check=True, env=shell_variables())
        if installer == "uv":
            subprocess.run(
                [find_uv_bin(), "venv", "-q", "--no-config", "-p", sys.executable, root / ".venv"], check=True
            )
        self.python = (
            make_environment(root / ".venv")
            if installer == "pip"
            else next(root.glob(".venv/*/python.exe"), root / ".venv/bin/python")
        )

    def package(self, word):
        return "/".join(
            part for part in ("libs", word, self.source_root[word], *self.namespace.split("."), word) if part != "."
        )

    def write_settings(self, word, left_out="nothing"):
        root = self.source_root[word]
        if self.backend == "hatchling":
            tail = f'[tool.hatch.build.targets.wheel]\npackages = ["{root}/{self.top}"]\nexclude = ["{left_out}"]'
        else:
            tail = f'[tool.setuptools.packages.find]\nwhere = ["{root}"]\n'
            tail += f'include = ["{self.top}*"]\nexclude = ["*.{left_out}"]'
        write(
            self.root,
            {f"libs/{word}/pyproject.toml": pyproject(f"dist-{word}", self.backend, tail=tail.replace('"./', '"'))},
        )

    def install(self, *words, editable=None):
        editable = self.random.random() < 0.5 if editable is None else editable
        arguments = [argument for word in words for argument in (*["-e"] * editable, self.root / "libs" / word)]
        run_installer(self.installer, self.python, "install", *arguments)


def healthy(world):
    world.install(world.one, world.other)
    return Planted(world.module, None, "")


def stray_init(world):
    world.source_root[world.other] = world.source_root[world.one] = (
        "src"  # a path line, which lets the file take effect
    )
    for word in (world.one, world.other):
        world.write_settings(word)
        write(world.root, {f"{world.package(word)}/__init__.py": ""})
    stray = f"libs/{world.other}/src/{world.top}/__init__.py"
    write(world.root, {stray: ""})
    world.install(world.one, world.other, editable=True)
    return Planted(world.module, "stray-init", stray)


def local_file(world):
    world.install(world.one)
    write(world.root, {f"{world.top}.py": ""})
    return Planted(world.module, "shadowed", f"{world.top}.py, in the working directory")


def python_path(world):
    world.install(world.one, editable=False)
    write(world.root, {f"old/{world.top}/__init__.py": ""})
    return Planted(
        world.module, "shadowed", f"old/{world.top}/__init__.py, which is on PYTHONPATH", {"PYTHONPATH": "old"}
    )


def not_installed(world):
    return Planted(world.module, "not-installed", f"libs/{world.one}", is_mended_by_command=True)


def moved_folder(world):
    world.install(world.one, editable=True)
    (world.root / "libs").rename(world.root / "packages")
    return Planted(world.module, "moved-editable", f"libs/{world.one}", is_mended_by_command=True)


def added_since(world):
    world.install(world.one, editable=False)
    write(world.root, {(added := f"{world.package(world.one)}/{world.extra}.py"): ""})
    return Planted(f"{world.module}.{world.extra}", "outdated-install", added, is_mended_by_command=True)


def left_out(world):
    world.write_settings(world.one, left_out=world.extra)
    write(world.root, {f"{world.package(world.one)}/{world.extra}/__init__.py": ""})
    world.install(world.one, editable=False)
    return Planted(f"{world.module}.{world.extra}", "left-out-of-wheel", f"{world.package(world.one)}/{world.extra}")


def deleted_by_another(world):
    path = f"{world.module.replace('.', '/')}/__init__.py"
    write(world.root, {f"{world.package(world.one)}/{world.extra}.py": ""})
    world.install(world.one, editable=False)
    files = {path: "", path.replace("__init__", world.extra): ""}
    run_installer(world.installer, world.python, "install", write_wheel(world.root, "former", files))
    run_installer(world.installer, world.python, "uninstall", "former")
    return Planted(f"{world.module}.{world.extra}", "deleted-files", f"dist-{world.one}", is_mended_by_command=True)


def inner_import(world):
    forms = ["import {0}.{1}", "from {0} import {1}", "from {0}.{1} import VALUE"]
    statement = world.random.choice(forms).format(world.namespace, world.other)
    package = world.package(world.one)
    write(world.root, {f"{package}/__init__.py": "from . import inner\n", f"{package}/inner.py": f"\n{statement}\n"})
    world.install(world.one)
    return Planted(world.module, "not-installed", f"libs/{world.other}", is_mended_by_command=True)


def misspelling(world):
    world.install(world.one, editable=False)
    position = world.random.randrange(1, len(world.one))
    return Planted(f"{world.namespace}.{world.one[:position]}{world.one[position + 1 :]}", "misspelling", world.module)


def distribution_name(world):
    world.install(world.one)
    return Planted(world.random.choice(["dist_", "dist-"]) + world.one, "distribution-name", world.module)


WAYS = [
    *(healthy, stray_init, local_file, python_path, not_installed, moved_folder, added_since, left_out),
    *(deleted_by_another, inner_import, misspelling, distribution_name),
]


def run_offline(world, command):
    """With the backends of the environment that runs the tests. pip reads PIP_NO_BUILD_ISOLATION inverted."""
    offline = {"PIP_NO_INDEX": 1, "PIP_NO_BUILD_ISOLATION": 0, "UV_OFFLINE": 1, "UV_NO_BUILD_ISOLATION": 1}
    variables = shell_variables(PYTHONPATH=sysconfig.get_path("purelib"), UV_NO_CACHE=1, **offline)
    words = command if sys.platform == "win32" else shlex.split(command)
    done = subprocess.run(words, cwd=world.root, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, (command, done.stderr)


@pytest.mark.parametrize("seed", range(SCALE))
@pytest.mark.parametrize("way", WAYS, ids=lambda way: way.__name__)
def test_the_status_is_the_interpreters_and_the_cause_is_named(tmp_path, way, seed):
    installer = ("uv", "pip")[(seed + WAYS.index(way)) % 2]
    world = World(tmp_path, f"{way.__name__} {seed}", installer)
    planted = way(world)
    variables = planted.variables or {}
    statement = ("-c", f"import {planted.module}")

    answer = why(tmp_path, planted.module, **variables)

    assert answer["status"] == real_status(world.python, tmp_path, *statement, **variables) == (way is not healthy)
    cause = answer["cause"] or {"kind": None, "message": ""}
    assert cause["kind"] == planted.kind
    assert planted.named in cause["message"]
    if way is inner_import:
        assert [link["line"] for link in answer["chain"]] == [1, 2]
    if planted.is_mended_by_command:
        assert ("uv " in cause["command"]) == (installer == "uv")
        run_offline(world, cause["command"])
        assert real_status(world.python, tmp_path, *statement) == why(tmp_path, planted.module)["status"] == 0
