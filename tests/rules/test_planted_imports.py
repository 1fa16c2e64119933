"""Random monorepos with one mistake in what a member imports, against a real clean install of each member."""

import random
import subprocess
import sys
from typing import NamedTuple

import pytest
import tomlkit
from uv import find_uv_bin

import nslint
from tests.rules.test_planted_wheels import TABLES, healthy, table_at
from tests.support.real import SCALE, build
from tests.support.trees import BACKENDS, write

MEMBERS = ("core", "mail", "tax")
# The package loads `api`, the command loads `cli`, and nothing loads `spare`.
IMPORTERS = ("__init__", "api", "cli", "spare")
SPELLINGS = (
    "import acme.{0}\n",
    "import os, acme.{0} as other\n",
    "from acme import {0}\n",
    "from acme.{0} import api\n",
    "from acme.{0}.api import (\n    VALUE,  # comment\n)\n",
    "from .. import {0}\n",
    "from ..{0}.api import VALUE\n",
    "def early(): ...\nimport acme.{0}\n",
    "class Holder:\n    import acme.{0}\n",
)
GUARDS = (
    "try:\n    import acme.{0}\nexcept ImportError:\n    pass\n",
    "import typing\nif typing.TYPE_CHECKING:\n    import acme.{0}\n",
    "def late():\n    import acme.{0}\n",
    'EXAMPLE = """\nimport acme.{0}\n"""\n',
    "# import acme.{0}\n",
)
MISTAKES = {
    "none": None,
    "undeclared": "undeclared-sibling",
    "cycle": "undeclared-sibling",
    "renamed": "missing-module",
    "absent in sibling": "missing-module",
    "bare neighbour": "missing-module",
    "excluded": "missing-module",
    "unlisted package": "unshipped-portion",
    "data": "unshipped-data",
}


class Member(NamedTuple):
    name: str
    settings: dict
    sources: dict[str, str]  # by the path in its package

    def use(self, backend, values):
        self.settings["build-system"] = {"requires": [], "build-backend": BACKENDS[backend][1]}
        self.settings.pop("tool", None)
        table_at(self.settings, TABLES[backend]).update(values)

    def files(self):
        sources = {f"{self.name}/src/acme/{self.name}/{path}": text for path, text in self.sources.items()}
        return sources | {f"{self.name}/pyproject.toml": tomlkit.dumps(self.settings)}


def healthy_member(rng, name, required, brought):
    project = {"name": f"acme-{name}", "version": "1", "description": "x"}
    project |= {"dependencies": [f"acme-{sibling}" for sibling in required], "scripts": {name: f"acme.{name}.cli:main"}}
    sources = {"__init__.py": "from . import api\n", "api.py": "VALUE = 1\n", "cli.py": "main = None\n", "spare.py": ""}
    for path in sources:
        for other in MEMBERS:
            if other != name:
                sources[path] += rng.choice(SPELLINGS if other in brought else GUARDS).format(other)
    member, backend = Member(name, {"project": project}, sources), rng.choice(list(TABLES))
    member.use(backend, healthy(backend, "src", "acme", name))
    return member


def mistaken_statement(rng, mistake, member):
    """The statement that will fail in `tax`, or for a cycle in `core`. This changes the member to suit it."""
    match mistake:
        case "undeclared" | "cycle":
            return rng.choice(SPELLINGS).format("mail")
        case "renamed":
            return rng.choice(["from .old import VALUE\n", "from . import old\n", "import acme.tax.old\n"])
        case "absent in sibling":
            return rng.choice(["from acme.core.old import VALUE\n", "from acme.core import old\n"])
        case "bare neighbour":
            member.sources["rates_pb2.py"] = "VALUE = 1\n"
            return "import rates_pb2\n"
        case "excluded":
            member.sources["secret.py"] = "VALUE = 1\n"
            member.use("hatchling", {"packages": ["src/acme"], "exclude": ["secret*"]})
            return "from .secret import VALUE\n"
        case "unlisted package":
            member.sources["inner/__init__.py"] = "VALUE = 1\n"
            member.use("setuptools", {"packages": ["acme.tax"], "package-dir": {"": "src"}})
            return "from .inner import VALUE\n"
        case "data":
            member.sources["rates.json"] = "{}"
            member.use("setuptools", healthy("setuptools", "src", "acme", "tax"))
            return rng.choice(
                [
                    'import pathlib\nRATES = (pathlib.Path(__file__).parent / "rates.json").read_text()\n',
                    'import pkgutil\nRATES = pkgutil.get_data("acme.tax", "rates.json")\n',
                ]
            )
    return ""


def random_monorepo(rng, mistake):
    """Its files, and the member that has the mistake."""
    through_mail = mistake != "undeclared" and rng.random() < 0.5
    members = {
        "core": healthy_member(rng, "core", [], []),
        "mail": healthy_member(rng, "mail", ["core"], ["core"]),
        "tax": healthy_member(rng, "tax", *((["mail"], ["mail", "core"]) if through_mail else (["core"], ["core"]))),
    }
    culprit = members["core" if mistake == "cycle" else "tax"]
    statement = mistaken_statement(rng, mistake, culprit)
    culprit.sources[f"{rng.choice(IMPORTERS)}.py"] += statement
    return {path: text for member in members.values() for path, text in member.files().items()}, culprit.name


def real_failures(root, scratch):
    """(member, module) -> the last line of its traceback, after a clean install of that member."""
    for name in MEMBERS:
        build(root / name, scratch / "wheels")
    failures = {}
    for name in MEMBERS:
        options = ["-q", "--no-index", "--no-cache", "--no-config", "-p", sys.executable, "-f", scratch / "wheels"]
        subprocess.run(
            [find_uv_bin(), "pip", "install", *options, "--target", scratch / name, f"acme-{name}"], check=True
        )
        for module in (f"acme.{name}", f"acme.{name}.cli", f"acme.{name}.spare"):
            command = [sys.executable, "-S", "-E", "-c", f"import {module}"]
            done = subprocess.run(command, cwd=scratch / name, capture_output=True, text=True)
            if done.returncode:
                failures[name, module] = done.stderr.splitlines()[-1]
    return failures


@pytest.mark.parametrize("seed", range(2 * SCALE))
@pytest.mark.parametrize("mistake", MISTAKES)
def test_findings_are_what_clean_installs_show(mistake, seed, tmp_path):
    files, culprit = random_monorepo(random.Random(f"{mistake} {seed}"), mistake)
    root = write(tmp_path / "repository", files)
    findings = nslint.check(root).findings
    failures = real_failures(root, tmp_path)

    assert [(finding.rule, finding.distribution) for finding in findings] == [(MISTAKES[mistake], culprit)] * bool(
        failures
    )
    assert bool(failures) == (mistake != "none")
    for finding in findings:
        breaks_start = any(not module.endswith(".spare") for _, module in failures)
        is_error = (breaks_start and mistake != "cycle") or mistake == "unlisted package"
        assert finding.severity == ("error" if is_error else "warning"), failures
        failure = finding.failure
        last_name = "rates.json" if mistake == "data" else failure.missing.rpartition(".")[2]
        assert last_name in failures[failure.distribution, failure.module]
