"""The plans of random projects are what Poetry locks and would install."""

import functools
import random
import re
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import tomli

from tests.environments.random_projects import NAMES, poetry_repository, publish
from tests.environments.support import environments_of, modes
from tests.support.real import SCALE, make_environment
from tests.support.trees import clean_environment, write

# One process for all projects, as Poetry takes seconds to start. The dry run names what it would install.
RUN_POETRY = """
import os, sys
from cleo.io.inputs.string_input import StringInput
from cleo.io.outputs.buffered_output import BufferedOutput
from poetry.console.application import Application
for folder in sys.argv[1:]:
    os.chdir(folder)
    output = BufferedOutput()
    for command in ("lock --no-cache", "install --dry-run --no-cache"):
        application = Application()
        application.auto_exits(False)
        if application.run(StringInput(command), output, output):
            break
    else:
        with open("installs.txt", "w", encoding="utf-8") as file:
            file.write(output.fetch())
    print(output.fetch())
"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def run_poetry(base, seeds):
    """Write each seed's repository, and let Poetry resolve it against an index that is served from `base`."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=base))
    roots = {}
    for seed in seeds:
        files, libraries = poetry_repository(random.Random(seed))
        roots[seed] = write(base / str(seed) / "repository", files)
        for wheel in list(publish(base / str(seed) / "index", libraries, NAMES[0]).iterdir()):
            page = wheel.with_name(wheel.name.partition("-")[0])
            page.mkdir()
            wheel.rename(page / wheel.name)
        source = f'\n[[tool.poetry.source]]\nname = "own"\nurl = "http://127.0.0.1:{server.server_port}/{seed}/index"\n'
        write(roots[seed], {"pyproject.toml": files["pyproject.toml"] + source})
    variables = clean_environment(
        VIRTUAL_ENV=str(make_environment(base / "venv").parents[1]),
        POETRY_CACHE_DIR=str(base / "cache"),
        POETRY_CONFIG_DIR=str(base / "config"),
        POETRY_KEYRING_ENABLED="false",
        no_proxy="127.0.0.1",
    )
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            command = [sys.executable, "-c", RUN_POETRY, *map(str, roots.values())]
            done = subprocess.run(command, env=variables, capture_output=True, text=True)
        finally:
            server.shutdown()
    assert done.returncode == 0, done.stderr
    return roots


def would_install(root):
    """Folder -> mode; None where Poetry refuses the project."""
    if not (root / "installs.txt").exists():
        return None
    locked = tomli.loads((root / "poetry.lock").read_text()).get("package", [])
    develop = {package["name"] for package in locked if package.get("develop")}
    installs = re.findall(r"- Installing (\w+) \(1\.0( .*)?\)$", (root / "installs.txt").read_text(), re.MULTILINE)
    return {f"libs/{name}": "editable" if path and name in develop else "wheel" for name, path in installs}


@pytest.mark.parametrize("batch", range(SCALE))
def test_plans_are_what_poetry_installs(tmp_path, batch):
    roots = run_poetry(tmp_path, range(15 * batch, 15 * (batch + 1)))
    expected = {seed: real for seed, root in roots.items() if (real := would_install(root)) is not None}
    assert len(expected) > len(roots) / 2
    assert {seed: modes(environments_of(roots[seed]).named("poetry")) for seed in expected} == expected
