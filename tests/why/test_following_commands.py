"""Break an environment that a real tool made, and run what `why` prints. The import must work, and nothing be lost."""

import json
import os
import random
import re
import shutil
import subprocess
import sys

import pytest

from tests.audit.support import site_packages
from tests.support.real import SCALE, make_environment
from tests.support.trees import pyproject, write
from tests.why.index import package_index
from tests.why.support import shell_variables, why

WORDS = ["billing", "invoices", "reports", "storage", "payments", "shipping"]
IMPORT_EACH = """
import importlib, sys
for name in sys.argv[1:]:
    try:
        importlib.import_module(name)
        print(name)
    except ImportError:
        pass
"""


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    """The variables that point each tool at the local index, and away from the user's settings."""
    home = tmp_path_factory.mktemp("home")
    with package_index(tmp_path_factory.mktemp("index")) as url:
        variables = dict.fromkeys(("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "PDM_PYPI_URL", "INDEX"), url)
        variables |= {f"{tool}_CACHE_DIR": home / tool for tool in ("PIP", "UV", "POETRY", "PDM")}
        variables |= {"PIP_CONFIG_FILE": os.devnull, "PIP_FIND_LINKS": "", "PIP_DISABLE_PIP_VERSION_CHECK": 1}
        variables |= {"POETRY_CONFIG_DIR": home, "POETRY_KEYRING_ENABLED": "false", "NO_PROXY": "127.0.0.1"}
        variables |= {"PDM_CONFIG_FILE": home / "pdm.toml", "PDM_CHECK_UPDATE": "false"}
        variables |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": home / "bytecode"}  # or each start compiles
        variables |= {"POETRY_VIRTUALENVS_IN_PROJECT": "true", "PDM_LOG_DIR": home}
        yield variables | {"UV_PYTHON_DOWNLOADS": "never"}


class Checkout:
    """Two projects of one namespace: `present` is installed, and `absent` is not. Both require `gadget`."""

    options = ()

    def __init__(self, root, seed, variables):
        self.root, self.variables, self.random = root, dict(variables), random.Random(seed)
        self.namespace = self.random.choice(["acme", "lab"])
        self.present, self.absent = self.random.sample(WORDS, 2)
        for word in (self.present, self.absent):
            tail = '[project.optional-dependencies]\nfast = ["speedups"]\n'
            tail += f'[tool.flit.module]\nname = "{self.module(word)}"'
            settings = pyproject(f"dist-{word}", "flit", [self.gadget], 'requires-python = ">=3.10"\n' + tail)
            write(root, {f"libs/{word}/pyproject.toml": settings, self.source(word): "import gadget\n"})
        self.python = make_environment(root / ".venv")
        self.run("git init -q")
        self.install()
        self.add("bystander")

    gadget = "gadget"

    def module(self, word):
        return f"{self.namespace}.{word}"

    def source(self, word, name="__init__"):
        return f"libs/{word}/src/{self.namespace}/{word}/{name}.py"

    @property
    def site(self):
        return site_packages(self.root / ".venv")

    def run(self, command):
        variables = shell_variables(**self.variables)
        done = subprocess.run(command, shell=True, cwd=self.root, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, (command, done.stdout, done.stderr)

    def add(self, words):
        """Behind the back of the project's tool."""
        self.run(f"uv pip install --python .venv {words}")

    def importing(self, modules):
        done = subprocess.run([self.python, "-I", "-c", IMPORT_EACH, *modules], capture_output=True, text=True)
        return set(done.stdout.split())


class Pip(Checkout):
    def install(self):
        self.add(f"{self.random.choice(['-e', ''])} libs/{self.present} gadget==1.0")


class Uv(Checkout):
    def install(self):
        write(self.root, {"pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n'})
        self.run(f'uv venv --clear --python "{sys.executable}"')
        self.run("uv lock --upgrade-package gadget==1.0")
        self.run(f"uv sync --package dist-{self.present} {self.random.choice(['--no-editable', ''])}")
        # For each of these, `uv sync` deletes the environment.
        match self.random.choice(["pin", "patch release", "preference"]):
            case "pin":
                write(self.root, {".python-version": f"3.{sys.version_info[1] + 1}\n"})
            case "patch release":
                config = self.root / ".venv/pyvenv.cfg"
                config.write_text(re.sub(r"(version_info = \d+\.\d+).*", r"\1.98", config.read_text()))
            case "preference":
                self.variables["UV_MANAGED_PYTHON"] = "1"


class Poetry(Checkout):
    def install(self):
        def dependency(word, options=""):
            return f'dist-{word} = {{ path = "libs/{word}", develop = true{options} }}\n'

        is_extra = self.random.random() < 0.5
        settings = '[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = "local"\n'
        settings += f'url = "{self.variables["INDEX"]}"\n[tool.poetry.dependencies]\npython = ">=3.10"\n'
        settings += f'gadget = "1.0"\n{dependency(self.present)}'
        if is_extra:
            settings += dependency(self.absent, ", optional = true")
            settings += f'[tool.poetry.extras]\nmore = ["dist-{self.absent}"]\n'
        else:
            settings += "[tool.poetry.group.more]\noptional = true\n[tool.poetry.group.more.dependencies]\n"
            settings += dependency(self.absent)
        settings += '[tool.poetry.group.fast]\noptional = true\n[tool.poetry.group.fast.dependencies]\nspeedups = "*"\n'
        write(self.root, {"pyproject.toml": settings})
        self.variables["PIP_INDEX_URL"] += "empty/"  # only the project's own source has the releases
        self.run("poetry install")
        if self.random.random() < 0.5:  # the lock is now out of date
            write(self.root, {"pyproject.toml": settings.replace('speedups = "*"', 'speedups = ">=1"')})


class Pdm(Checkout):
    def install(self):
        def dependency(word):
            return f"dist-{word} @ file:///${{PROJECT_ROOT}}/libs/{word}"

        settings = '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.10"\n'
        settings += f"dependencies = {json.dumps(['gadget==1.0', dependency(self.present)])}\n"
        settings += f'[project.optional-dependencies]\nfast = ["speedups"]\nmore = ["{dependency(self.absent)}"]\n'
        write(self.root, {"pyproject.toml": settings + "[tool.pdm]\ndistribution = false\n"})
        self.run(self.random.choice(["pdm install", "pdm lock -G more && pdm sync --prod --without more"]))


class Target(Checkout):
    options = ("--venv", "layer")

    def install(self):
        self.add(f"libs/{self.present} gadget==1.0")

    @property
    def site(self):
        return self.root / "layer"

    def add(self, words):
        self.run(f"uv pip install --python .venv --target layer {words}")

    def importing(self, modules):
        write(site_packages(self.root / ".venv"), {"layer.pth": str(self.site)})
        return super().importing(modules)


class TargetWithoutUv(Target):
    def install(self):
        super().install()
        programs = self.root.parent / f"{self.root.name}-programs"
        programs.mkdir()
        for name in ("pip", "git"):
            (programs / name).symlink_to(shutil.which(name))
        (programs / "python").symlink_to(os.path.realpath(sys.executable))
        self.uv, self.variables["PATH"] = shutil.which("uv"), programs

    def add(self, words):
        self.run(f'"{getattr(self, "uv", "uv")}" pip install --python .venv --target layer {words}')


def sibling_is_not_installed(checkout):
    return checkout.module(checkout.absent)


def sibling_and_a_version_that_is_not_locked(checkout):
    checkout.add("gadget==2.0")
    settings = checkout.root / f"libs/{checkout.absent}/pyproject.toml"
    settings.write_text(settings.read_text().replace('"gadget"', checkout.random.choice(['"gadget"', '"gadget<2"'])))
    return checkout.module(checkout.absent)


def optional_requirement(checkout):
    return "speedups"


def deleted_file(checkout):
    (checkout.site / "bystander.py").unlink()
    return "bystander"


def module_added_since(checkout):
    checkout.add(f"--no-sources --reinstall-package dist-{checkout.present} libs/{checkout.present}")
    write(checkout.root, {checkout.source(checkout.present, "added"): ""})
    return checkout.module(checkout.present) + ".added"


TOOLS = [Poetry, Pip, Uv, Pdm, Target, TargetWithoutUv]
FAULTS = [
    sibling_is_not_installed,
    sibling_and_a_version_that_is_not_locked,
    optional_requirement,
    deleted_file,
    module_added_since,
]


@pytest.mark.parametrize("seed", range(SCALE))
@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.__name__)
def test_the_command_mends_the_import_and_breaks_no_other(tmp_path, tools, tool, seed):
    if tool is TargetWithoutUv and os.name == "nt":
        pytest.skip("needs symbolic links")
    checkout = tool(tmp_path, f"{tool.__name__} {seed}", tools)
    known = ["gadget", "gadget.extra", "bystander", "speedups", *map(checkout.module, WORDS)]
    # Making an environment takes longest, so each gets two faults. The tools take turns, so that one seed covers all.
    turn = seed + TOOLS.index(tool)
    for fault in (FAULTS[turn % 3 // 2], FAULTS[2 + (turn + seed // 3) % 3]):
        module = fault(checkout)
        known.append(module)
        before = checkout.importing(known)
        answer = why(tmp_path, module, *checkout.options, **checkout.variables)

        checkout.run(answer["cause"]["command"])

        context = (fault.__name__, answer["cause"]["command"])
        assert checkout.importing(known) >= before | {module}, context
        assert why(tmp_path, module, *checkout.options, **checkout.variables)["cause"] is None, context
        print(context)


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
@pytest.mark.parametrize("tool", [Uv, Poetry, Pdm][:SCALE], ids=lambda tool: tool.__name__)
def test_in_a_fresh_checkout_the_projects_tool_makes_the_environment(tmp_path, tools, tool):
    checkout = tool(write(tmp_path / "checkout", {"README": ""}), "fresh", tools)
    shutil.rmtree(checkout.root / ".venv")
    for name in (".python-version", ".pdm-python"):
        (checkout.root / name).unlink(missing_ok=True)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python").symlink_to(os.path.realpath(sys.executable))
    checkout.variables = tools | {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    command = why(checkout.root, "speedups", **checkout.variables)["cause"]["command"]
    checkout.run(command)

    assert command.startswith(tool.__name__.lower())
    assert checkout.importing(["speedups"]) == {"speedups"}
    print(command)
