"""Real builds, resolvers and interpreters say the same as the findings about releases."""

import json
import os
import random
import subprocess
import sys
import tempfile

import pytest
from uv import find_uv_bin

import nslint
from tests.releases.support import commit, core_history, findings, member, with_plugin
from tests.reports.test_reproduce import Shell
from tests.support.real import SCALE, build
from tests.verify.support import verdicts, verify

needs_shell = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")


def uv_project(name, version, sources, requires):
    settings = (
        '[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n'
        f'[project]\nname = "acme-{name}"\nversion = "{version}"\ndependencies = {json.dumps(requires)}\n'
        f'[tool.uv.build-backend]\nmodule-name = "acme.{name}"\n'
    )
    return {f"{name}/pyproject.toml": settings} | {f"{name}/src/acme/{name}/{file}": text for file, text in sources}


class RandomHistory:
    """A core that gains and drops names and modules, an sdk with bounds on it, and a plugin that imports from it."""

    def __init__(self, seed, folder):
        self.random = random.Random(seed)
        self.root, self.index = folder / "repository", folder / "index"
        self.released = {"core": [], "sdk": [], "web": []}
        self.contents = ["name_a", "module_a"]
        spelling = self.random.choice(["v{version}", "acme-{name}-v{version}", "{name}=={version}"])
        for step in range(5):
            self.version = f"1.{step}"
            is_lockstep = "name" not in spelling or step == 0
            names = [name for name in self.released if step < 4 and (is_lockstep or self.random.random() < 0.7)]
            tags = {spelling.format(name=name, version=self.version) for name in names}
            commit(self.root, self._next_files(step), *tags)
            for name in names if step < 4 else self.released:
                command = [find_uv_bin(), "build", "-q", "--wheel", "--no-build-isolation", "-o", self.index, name]
                subprocess.run([*command, "--python", sys.executable], cwd=self.root, check=True)
            for name in names:
                self.released[name].append(self.version)

    def _next_files(self, step):
        self.contents.append(f"{self.random.choice(['name', 'module'])}_{step}")
        if self.random.random() < 0.6:
            self.contents.remove(self.random.choice(self.contents))
        core = [(f"{module}.py", "") for module in self.contents if module.startswith("module")]
        core.append(("__init__.py", "".join(f"{name} = 1\n" for name in self.contents if name.startswith("name"))))
        statements = "".join(map(self._statement, self.random.sample(self.contents, 2)))
        requires = [self._requirement("core"), *[self._requirement("sdk")] * (self.random.random() < 0.5)]
        return (
            uv_project("core", self.version, core, [])
            | uv_project("sdk", self.version, [("__init__.py", "")], [self._requirement("core")])
            | uv_project("web", self.version, [("__init__.py", statements)], requires)
        )

    def _statement(self, taken):
        is_dotted = taken.startswith("module") and self.random.random() < 0.5
        statement = f"import acme.core.{taken}" if is_dotted else f"from acme.core import {taken}"
        forms = ["{}\n"] * 4 + ["try:\n    {}\nexcept ImportError:\n    pass\n", "def use():\n    {}\n"]
        return self.random.choice(forms).format(statement)

    def _requirement(self, name):
        bound = self.random.choice(self.released[name] or [self.version])
        forms = [">={0}"] * 4 + ["~={0}", ">={0},<={1}", ">={0},!=1.1"]
        form = self.random.choice(forms) if bound != "1.1" else ">={0}"
        return f"acme-{name}{form.format(bound, self.version)}"

    def outcome(self, web, core):
        """Whether the plugin imports beside a core. None where the resolver refuses the two."""
        with tempfile.TemporaryDirectory() as target:
            options = ["-q", "--no-index", "--no-config", "--no-cache", "--find-links", self.index, "--target", target]
            command = [find_uv_bin(), "pip", "install", *options, "-p", sys.executable]
            done = subprocess.run([*command, f"acme-web=={web}", f"acme-core=={core}"], capture_output=True, text=True)
            if done.returncode:
                assert "No solution found" in done.stderr, done.stderr
                return None
            done = subprocess.run([sys.executable, "-Sc", "import acme.web"], cwd=target, capture_output=True)
            return done.returncode == 0


@pytest.mark.parametrize("seed", range(6 * SCALE))
def test_random_histories(tmp_path, seed):
    history = RandomHistory(seed, tmp_path)
    errors = {finding.rule: finding for finding in nslint.check(history.root, releases=True).errors}
    today, cores = history.version, history.released["core"]

    outcomes = {core: history.outcome(today, core) for core in cores}
    failing = [core for core, imports in outcomes.items() if imports is False]
    assert ("bound-too-low" in errors) == bool(failing), outcomes
    if failing:
        finding = errors["bound-too-low"]
        assert f"allows acme-core {failing[0]}," in finding.message
        advised = finding.remedy.partition("=")[2][:3]
        assert advised > failing[-1]
        assert history.outcome(today, advised) is not False

    last = history.released["web"][-1]
    is_broken = history.outcome(last, today) is False and history.outcome(last, cores[-1]) is not False
    assert ("breaks-released" in errors) == is_broken


def low_bound(root):
    with_plugin(core_history(root), "from acme.core import B")


def low_bound_of_a_placeholder(root):
    commit(root, member("core", "0.0.0"), "core@1.0")
    commit(root, member("core", "0.0.0", limits="X = 1") | member("web", "0.0.0", FUNCTION, ["acme-core>=1.0"]))


def rename(root):
    commit(
        root, member("core", "1.0", "A = 1") | member("web", "1.0", "from acme.core import A", ["acme-core"]), "v1.0"
    )
    commit(root, member("core", "1.1") | member("web", "1.1", requires=["acme-core"]))


def split(root):
    commit(root, member("core", "1.0") | {"core/src/acme/tax/__init__.py": "RATE = 1"}, "v1.0")
    commit(root, member("core", "1.1", requires=["acme-tax"]) | member("tax", "1.1", "RATE = 1"))


def unmet(root):
    commit(root, member("core", "2.0") | member("web", "2.0", requires=["acme-core~=1.0"]))


FUNCTION = "def f():\n    from acme.core.limits import X\n"
FAULTS = {
    low_bound: "ImportError: cannot import name 'B' from 'acme.core'",
    low_bound_of_a_placeholder: "ModuleNotFoundError: No module named 'acme.core.limits'",
    rename: "ImportError: cannot import name 'A' from 'acme.core'",
    split: "FileNotFoundError",
    unmet: "ERROR: ResolutionImpossible",
}


@needs_shell
@pytest.mark.parametrize("make", FAULTS)
def test_reproduce_fails_and_verify_confirms(tmp_path, make):
    make(root := tmp_path / "my repository")
    [finding] = findings(root)
    assert Shell(tmp_path, root).paste(finding["reproduce"]).startswith(FAULTS[make])
    assert verdicts(verify(root, "--releases")[1]["findings"]) == ["confirmed"]


FORWARDING = {"core/src/acme/tax/__init__.py": "from acme.taxes import RATE"}
SPLITS = {
    "the fault": (member("core", "1.1", requires=["acme-tax"]) | member("tax", "1.1", "RATE = 1"), False),
    "each requires the other": (
        member("core", "1.1", requires=["acme-tax"]) | member("tax", "1.1", "RATE = 1", ["acme-core>1.0"]),
        False,
    ),
    "a new name": (
        member("core", "1.1", requires=["acme-taxes"]) | member("taxes", "1.1", "RATE = 1") | FORWARDING,
        True,
    ),
    "the requirement turned round": (member("core", "1.1") | member("tax", "1.1", "RATE = 1", ["acme-core>1.0"]), True),
}


@needs_shell
@pytest.mark.parametrize(("files", "survives"), SPLITS.values(), ids=SPLITS)
def test_what_survives_an_upgrade_with_pip(tmp_path, files, survives):
    root = commit(
        tmp_path / "repository", member("core", "1.0") | {"core/src/acme/tax/__init__.py": "RATE = 1"}, "v1.0"
    )
    shell = Shell(tmp_path, root)
    build(root / "core", shell.wheels)
    commit(root, files)
    folders = sorted({path.partition("/")[0] for path in files})
    for folder in folders:
        build(root / folder, shell.wheels)
    upgrade = "pip install -U acme-core" + " acme-tax" * ("acme-tax" not in files["core/pyproject.toml"])
    error = shell.paste(["pip install acme-core==1.0", upgrade, "python -I -c 'from acme.tax import RATE'"])
    assert (error is None, findings(root) == []) == (survives, survives)
    if not survives:
        assert (
            shell.paste(["pip install --force-reinstall --no-deps acme-tax", "python -I -c 'import acme.tax'"]) is None
        )
