"""The sample monorepos hold what their READMEs say, and really import as nslint predicts."""

import functools
import itertools
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import nslint
from nslint.model.names import module_name
from tests.support.real import build, install, make_environment, python_files
from tests.support.trees import nslint_json

SAMPLES = Path(__file__).parents[1] / "sample_monorepos"

# Sample -> (rule, severity, path, hidden modules)
EXPECTED = {
    "stray_init": [
        (
            "stray-init",
            "error",
            "embeddings/hashing/acme/embeddings/__init__.py",
            ["acme.embeddings.bigram", "acme.embeddings.length"],
        )
    ],
    "editable_order": [
        ("order-dependent", "error", "billing/src/shop/__init__.py", ["shop.shipping"]),
        ("order-dependent", "warning", "shipping/src/shop/__init__.py", ["shop.billing"]),
    ],
    "host_with_providers": [
        (
            "mixed-styles",
            "error",
            "providers/common/queues/src/conveyor/providers/common/__init__.py",
            ["conveyor.providers.common.sql"],
        )
    ],
    "pkgutil_out_of_line": [
        ("mixed-styles", "error", "mail/cloudkit/__init__.py", ["cloudkit.cache", "cloudkit.storage"])
    ],
    "healthy_native": [],
    "healthy_pkgutil": [],
}

_IMPORT = "import importlib, sys; print(importlib.import_module(sys.argv[1]).__file__)"


class Installs:
    """A copy of one sample, built for real."""

    def __init__(self, name, scratch):
        self.root = SAMPLES / name
        self.distributions = {
            member.path: member for member in nslint.list_distributions(self.root) if not member.set_aside
        }
        self.copies = {mode: shutil.copytree(self.root, scratch / mode) for mode in ("editable", "wheel")}
        self.wheel = functools.cache(
            lambda mode, folder: build(self.copies[mode] / folder, scratch / "built" / mode, mode)
        )
        self._environments = (scratch / f"environment-{number}" for number in itertools.count())

    def origins(self, plan, modules):
        """The source file that a real `import` of each module runs, or None."""
        folder = next(self._environments)
        python = make_environment(folder)
        install(python, *itertools.starmap(self.wheel, plan))
        sources = {path: source for _, folder in plan for path, source in self.distributions[folder].files.items()}
        origins = {}
        for module in modules:
            done = subprocess.run([python, "-EBc", _IMPORT, module], cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0 or "ModuleNotFoundError" in done.stderr, done.stderr
            file = Path(done.stdout.strip())
            if done.returncode:
                origins[module] = None
            elif file.is_relative_to(self.copies["editable"]):
                origins[module] = file.relative_to(self.copies["editable"]).as_posix()
            else:
                origins[module] = sources[file.as_posix().rpartition("site-packages/")[2]]
        return origins


@pytest.fixture(scope="module", params=EXPECTED)
def sample(request, tmp_path_factory):
    return Installs(request.param, tmp_path_factory.mktemp(request.param))


def test_every_sample_is_listed():
    folders = {path.name for path in SAMPLES.iterdir() if path.is_dir()}
    assert folders == set(EXPECTED) == set(re.findall(r"\| \[(\w+)\]", (SAMPLES / "README.md").read_text("utf-8")))


def test_findings(sample):
    found = [
        (finding["rule"], finding["severity"], finding["path"], sorted(claim["module"] for claim in finding["hidden"]))
        for finding in nslint_json(sample.root, "check")["findings"]
    ]
    assert found == EXPECTED[sample.root.name]


def test_wheels_hold_the_predicted_files(sample):
    for folder, distribution in sample.distributions.items():
        assert python_files(sample.wheel("wheel", folder)) == set(distribution.files)


def test_real_imports_are_the_predicted_ones(sample):
    plans = [[(mode, folder) for folder in sample.distributions] for mode in ("editable", "wheel")]
    plans += [claim.install for finding in nslint.check(sample.root).findings for claim in finding.hidden]
    for plan in plans:
        modules = sorted({module_name(path) for _, folder in plan for path in sample.distributions[folder].files})
        flags = [word for mode, folder in plan for word in (f"-{mode[0]}", folder)]
        predicted = nslint_json(sample.root, "explain", *modules, *flags)["modules"]
        assert sample.origins(plan, modules) == {name: predicted[name]["origin"] for name in modules}, plan


def test_the_readme_shows_a_failure_only_where_there_is_one(sample):
    readme = (sample.root / "README.md").read_text("utf-8")
    shown = re.findall(r'pip install (.*)\npython -c "import (.*)"', readme)
    assert len(shown) == bool(EXPECTED[sample.root.name])
    for arguments, module in shown:
        plan = [("editable", folder) for folder in arguments.split()[1::2]]
        assert sample.origins(plan, [module]) == {module: None}
