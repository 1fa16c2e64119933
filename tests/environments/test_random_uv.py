"""The plans of random projects are what `uv sync` really installs."""

import random
import subprocess
import sys

import pytest
from uv import find_uv_bin

from tests.environments.random_projects import NAMES, OUTSIDE, publish, uv_repository
from tests.environments.support import environments_of, installed, modes
from tests.support.real import SCALE
from tests.support.trees import clean_environment, write

RARE = [166]  # seeds that only the long mode reaches


def sync(root, name, index):
    command, _, folder = name.partition(":")
    options = ["--no-index", "--find-links", index, "--python", sys.executable, "--cache-dir", index.parent / "cache"]
    options += ["--all-packages"] * (command == "uv-all")
    variables = clean_environment(UV_PROJECT_ENVIRONMENT=str(root / ".venv"))
    variables.pop("VIRTUAL_ENV", None)
    return subprocess.run(
        [find_uv_bin(), "sync", *options], cwd=root / folder, env=variables, capture_output=True, text=True
    )


@pytest.mark.parametrize("seed", sorted({*range(40 * SCALE), *RARE}))
def test_plan_is_what_uv_installs(tmp_path, seed):
    chance = random.Random(seed)
    files, libraries, members = uv_repository(chance)
    index = publish(tmp_path / "index", libraries, chance.choice(NAMES))
    name = chance.choice(["uv", "uv-all", f"uv:libs/{members[0]}"]) if members else "uv"
    root = write(tmp_path / "repository", files | {"uv.lock": ""})  # the sign that uv is used
    without_lock = modes(environments_of(root).named(name))
    (root / "uv.lock").unlink()
    done = sync(root, name, index)
    if "Could not find root package" in done.stderr:  # about one project in fifty: uv locks it, and then gives up
        pytest.skip(f"uv refuses this project: {done.stderr}")
    assert done.returncode == 0, done.stderr
    names = {folder.name.partition("-")[0] for folder in root.glob(".venv/**/*.dist-info")}
    expected = {f"libs/{name}": "wheel" for name in names - {OUTSIDE}} | installed(root / ".venv", root)
    assert modes(environments_of(root).named(name)) == expected
    assert without_lock == expected or OUTSIDE in names  # only the lock tells what an outside package requires
