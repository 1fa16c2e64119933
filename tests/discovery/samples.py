"""A sound example of each kind of file that nslint parses itself, and the command that reads it."""

import json
from typing import NamedTuple

from tests.audit.support import wheel_files
from tests.discovery.hostile import FAULT, STRAY
from tests.support.trees import project

SITE = "env/lib/python3.15/site-packages"
INFO = f"{SITE}/one-1.0.dist-info"
IN_ARCHIVES = "one-1.0.dist-info"

WHEEL = wheel_files("one", {"one/__init__.py": "", "one/a.py": "main = 1\n"}, "Requires-Dist: two>=1; extra == 'x'\n")
WHEEL[f"{IN_ARCHIVES}/entry_points.txt"] = "[console_scripts]\none = one.a:main [extra]\n"
SDIST = project("one-1.0", {"one/a.py": "A = 1\n"}, name="one") | {"one-1.0/PKG-INFO": "Name: one\nVersion: 1.0\n"}

_CONFIGURATION = """\
extend-select = ["missing-init"]
target-python = "3.12"
exclude = ["vendor/**", "!vendor/[ab]"]
only = ["stray", "victim"]
top-level-names = ["acme"]
severity = { stray-init = "error" }
namespaces."acme.plugins" = { style = "pkgutil", stub-shipped = true, host = "victim" }
distributions.victim = { packages = ["acme.victim"], root = "src" }
[environments.ci]
extends = "requirements.txt"
install = [{ mode = "path", path = "v*" }]
python-path = ["stray/src"]
[[ignore-findings]]
rule = "stray-init"
path = '**/x.py'
reason = '''Known'''
"""
_WORKSPACE = """\
[project]
name = "root"
dependencies = ["victim[more] >=1 ; python_version >= '3.8'", "stray @ file:///${PROJECT_ROOT}/stray"]
[dependency-groups]
dev = ["stray", { include-group = "more" }]
more = ["-e file:///${PROJECT_ROOT}/victim"]
[tool.uv]
package = false
workspace = { members = ["v*", "**/x"], exclude = ["x"] }
sources = { victim.workspace = true, stray = [{ path = "stray", editable = true, marker = "os_name != 'x'" }] }
[tool.poetry.dependencies]
stray = { path = "stray", develop = true, python = "^3.8", markers = "os_name != 'x'" }
"""
_FINDER = """\
MAPPING: dict[str, str] = {'acme.victim': 'victim/src/acme/victim'}
NAMESPACES = {'acme': ['victim/src/acme']}
PATH_PLACEHOLDER = '__editable__.two-1.0.finder' + ".__path_hook__"
"""
_NAMESPACE_LINE = "import sys, types, os;p = os.path.join('victim/src', *('acme',));importlib = __import__('x')\n"
_BASELINE = {
    "nslint-baseline": 1,
    "levels": {"acme": {"culprits": [{"path": STRAY, "severity": "error"}]}},
    "findings": [{"path": "x.py", "rule": "undetermined", "level": "", "severity": "warning"}],
}
_INVENTORY = [
    {"name": "stray", "path": "//stray:lib", "source_roots": ["stray/src"]},
    {"name": "victim", "source_roots": ["victim/src"], "requires": ["stray"], "files": ["victim/src/acme/victim.py"]},
]

_ENVIRONMENT = {
    "env/pyvenv.cfg": "home = /usr/bin\nversion_info = 3.15.0\ninclude-system-site-packages = false\n",
    f"{SITE}/two-1.0.dist-info/METADATA": "Name: two\nImport-Name: acme.victim; private\nImport-Namespace: acme\n",
    f"{SITE}/two-1.0.dist-info/RECORD": "two.pth,,\ntwo.start,,\nfinder.py,,\n",
    f"{SITE}/two-1.0.dist-info/direct_url.json": '{"url": "file:victim", "dir_info": {"editable": true}}',
    f"{SITE}/two.pth": "# A comment\n../../../../victim/src\nimport finder; finder.install()\n",
    f"{SITE}/two.start": "finder:install\n",
    f"{SITE}/finder.py": _FINDER,
    f"{SITE}/three-nspkg.pth": _NAMESPACE_LINE,
    f"{SITE}/stray.egg-link": "../../../../stray/src\n..\n",
    f"{SITE}/easy-install.pth": "../../../../stray/src\n",
    f"{SITE}/old.egg-info/PKG-INFO": "Name: old\n",
    f"{SITE}/old.egg-info/requires.txt": "one\n[:os_name == 'nt']\ntwo\n",
    f"{SITE}/old.egg-info/installed-files.txt": "../old.py\n",
    f"{SITE}/old.py": "",
    "conda/conda-meta/python-3.12.1-0.json": '{"files": ["lib/python3.12/site-packages/a.egg-info"]}',
    "conda/lib/python3.12/site-packages/a.egg-info": "Name: a\n",
} | {f"{SITE}/{path}": text for path, text in WHEEL.items()}

FILES = FAULT | _ENVIRONMENT
FILES |= {
    "requirements.txt": "# Ours\n-e ./stray[x] -C editable_mode=compat\n-r more.in\n"
    "victim ; os_name != 'x' \\\n  --hash=a:0\n",
    "more.in": "victim @ file:victim\n",
    "pyproject.toml": _WORKSPACE,
    "ours.toml": _CONFIGURATION,
    "tested.toml": 'environments.tests = { extends = "uv", pytest = "." }\n',
    "pytest.ini": "[pytest]\npythonpath = stray/src 'a b'\ntestpaths = v*\naddopts = -q\n",
    "baseline.json": json.dumps(_BASELINE),
    "inventory.json": json.dumps({"distributions": _INVENTORY}),
}


class Sample(NamedTuple):
    path: str
    arguments: tuple[str, ...] = ()
    may_stop: bool = False  # whether a fault in this file may end the run


SAMPLES = [
    Sample("requirements.txt"),
    Sample("pyproject.toml"),
    Sample("ours.toml", ("--config", "ours.toml"), may_stop=True),
    Sample("pytest.ini", ("--config", "tested.toml"), may_stop=True),
    Sample("baseline.json", ("--baseline", "baseline.json"), may_stop=True),
    Sample("inventory.json", ("--inventory", "inventory.json"), may_stop=True),
    Sample("env/pyvenv.cfg", ("--venv", "env"), may_stop=True),
    Sample("conda/conda-meta/python-3.12.1-0.json", ("--venv", "conda"), may_stop=True),
    *(Sample(f"{INFO}/{name}", ("--venv", "env")) for name in ("METADATA", "RECORD", "entry_points.txt")),
    *(
        Sample(f"{SITE}/{name}", ("--venv", "env"))
        for name in (
            *("two-1.0.dist-info/METADATA", "two-1.0.dist-info/direct_url.json", "two.pth", "two.start", "finder.py"),
            *("three-nspkg.pth", "stray.egg-link", "old.egg-info/requires.txt", "old.egg-info/installed-files.txt"),
        )
    ),
]
