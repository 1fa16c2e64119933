"""What the next release is recorded on. Each recording keeps its own copy, so a change here touches no earlier one.

Every fault in the repository is a real one, so that no correction of a wrong result can take its finding away.
"""

import json

from tests.audit.support import wheel_files
from tests.support.acme import BROKEN, plugin
from tests.support.trees import EXTEND_PATH, project, pyproject

_DECLARE_NAMESPACE = '__import__("pkg_resources").declare_namespace(__name__)\n'
_UNSHIPPED = '[tool.setuptools.packages.find]\nwhere = ["src"]\nnamespaces = false\n'


def _sharing(namespace, **init_files):
    """A project for each keyword, which fills `namespace` and has that text, or no file, as its `__init__.py`."""
    files = {}
    for name, init_text in init_files.items():
        sources = {f"{namespace}/{name}/__init__.py": "def run(): ...\n"}
        if init_text is not None:
            sources[f"{namespace}/__init__.py"] = init_text
        files |= project(f"{namespace}/{name}", sources, name=f"{namespace}-{name}")
    return files


# Path -> text. An archive's value is such a table in turn.
REPOSITORY = {
    **BROKEN,
    **plugin("d", requires=["acme-a"], tail='[project.scripts]\nacme-d = "acme.d.main:run"\n'),
    **plugin("e", tail='import-names = ["acme"]\n'),
    **project("site/pages", {"pages/__init__.py": "import feeds\n"}),
    **project("site/feeds", {"feeds/__init__.py": "", "feeds/atom.py": "from .gone import parse\n"}),
    **plugin("sample", folder="examples/sample"),
    **_sharing("shop", billing="", shipping=""),
    **_sharing("media", audio=EXTEND_PATH, images=EXTEND_PATH + "VERSION = 1\n", video=EXTEND_PATH),
    **_sharing("legacy", mail=_DECLARE_NAMESPACE, news=_DECLARE_NAMESPACE),
    **_sharing("cloud", cache=EXTEND_PATH, queue=None),
    **project("tools/one", {"kit/one.py": "", "kit/util.py": "A = 1\n", "tests/__init__.py": ""}),
    **project("tools/two", {"kit/two.py": "", "kit/util.py": "B = 2\n", "kit/Two.py": "", "json.py": ""}),
    **project("tools/flat", {"deep/flat.py": "", "deep/data.py": "A = 1\n"}),
    **project("tools/nested", {"deep/data/nested.py": ""}),
    "tools/unshipped/pyproject.toml": pyproject("unshipped", "setuptools", tail=_UNSHIPPED),
    "tools/unshipped/src/kit/unshipped/__init__.py": "RATE = 19\n",
    "tools/generated/setup.py": "import generator, setuptools\nsetuptools.setup(name='made', **generator.settings())\n",
    "tools/generated/src/made/__init__.py": "",
    "requirements.txt": "-e libs/a\n-e libs/b\n",
    "inventory.json": json.dumps(
        {
            "distributions": [
                {"name": "acme-a", "path": "libs/a", "source_roots": ["libs/a/src"]},
                {"name": "acme-b", "source_roots": ["libs/b/src"], "requires": ["acme-a"]},
                {"name": "acme-c", "source_roots": ["libs/c/src"], "files": ["libs/c/src/acme/c/__init__.py"]},
            ]
        }
    ),
    "dist/acme_z-1.0-py3-none-any.whl": wheel_files("acme-z", {"acme/z.py": ""}),
    ".venv/pyvenv.cfg": "version = 3.12.8\n",
    **{
        f".venv/lib/python3.12/site-packages/{path}": text
        for path, text in wheel_files("acme-z", {"acme/z.py": ""}).items()
    },
    ".gitignore": "/.venv\n/dist\n",
    "every-key.toml": f"""\
select = ["stray-init", "order-dependent", "stray-top-level", "namespace-style", "undetermined", "unused-ignore"]
extend-select = ["missing-init", "pkg-resources"]
ignore = ["case-collision"]
severity = {{ stray-top-level = "error" }}
strict = true
format = "json"
baseline = "empty-baseline.json"
only = ["libs/*", "shop/*", "cloud/*", "tools/*", "!tools/two"]
exclude = ["legacy"]
include = ["examples/sample"]
target-python = "3.12"
top-level-names = ["acme", "shop", "media", "cloud", "kit", "deep", "made"]
application-names = ["app"]
ignore-findings = [{{ rule = "order-dependent", path = "shop", reason = "Never installed together." }}]
namespaces.acme = {{ style = "native" }}
namespaces.cloud = {{ style = "pkgutil", stub-shipped = true, template = '''{EXTEND_PATH}''' }}
namespaces.media = {{ style = "pkgutil", host = "media-images" }}
distributions."tools/generated" = {{ packages = ["made"], root = "src" }}
environments.ci = {{ install = [{{ mode = "wheel", path = "libs/a" }}, {{ mode = "editable", path = "libs/b" }}] }}
environments.tests = {{ extends = "ci", pytest = "libs/a", working-directory = "libs/c", python-path = ["tools"] }}
""",
    "empty-baseline.json": '{"nslint-baseline": 1, "levels": {}, "findings": []}\n',
}

# Each starts from the repository as it was committed. Between them they use every flag.
COMMANDS = [
    "check --format json",
    "check --config every-key.toml",
    "check --config every-key.toml --env ci --no-strict",
    "check . --format json --select stray-init --extend-select missing-init --ignore pkg-resources --only libs/*",
    "check --format json --select import-names --strict --staged",
    "check --format json --select stray-init --since HEAD",
    "check --format json --venv .venv --isolated",
    "check --format json --inventory inventory.json --no-git",
    "check --format json dist/acme_z-1.0-py3-none-any.whl",
    "check --format concise --with dist/acme_z-1.0-py3-none-any.whl --include examples/* --exclude tools",
    "check --format text --verbose --color never --target-python 3.12 --output report.txt",
    "check --format html -v -o report.html",
    "check --format github",
    "check --format markdown",
    "check --format sarif --select stray-init",
    "check --format gitlab --select stray-init",
    "check --select stray-init --only libs/b --diff",
    "check --select stray-init --only libs/b --fix",
    "check --baseline new.json --update-baseline",
    "check --select no-such-rule",
    "explain acme.a acme.b --format json --root . -e libs/a --editable libs/b -w libs/c --wheel libs/d",
    "explain acme.z --format json --venv .venv",
    "why acme.z --format json --venv .venv --debug",
    "why acme.gone --format json --venv .venv --script tools/flat/src/deep/flat.py",
    "list --format json",
    "tree --format json",
    "tree acme --format markdown",
    "tree --format html",
    "rule --format json",
    "rule stray-init --format json",
    "config --format json --config every-key.toml",
    "config --schema",
    "verify --format json --wheels --no-build-isolation -j 1 --jobs 1 --timeout 600 --select stray-init"
    " --exclude /*/* --exclude !/libs/a --exclude !/libs/b",
]
