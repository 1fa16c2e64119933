"""Baselines and ignores that were written before findings had instances, or under a rule's former name."""

import json

import pytest

from tests.support.acme import HEALTHY, found, plugin
from tests.support.trees import commit_all, nslint, write

BASELINE = ("--baseline", "known.json")
EMPTY_WHEEL = {
    "libs/d/setup.py": "from setuptools import *\nsetup(name='acme-d', packages=find_packages())\n",
    "libs/d/acme/d/__init__.py": "x = 1\n",
}


def format_1(levels=(), findings=()):
    rows = [dict(zip(("path", "rule", "level", "severity"), row, strict=True)) for row in findings]
    return {"known.json": json.dumps({"nslint-baseline": 1, "levels": dict(levels), "findings": rows})}


def legacy(name, setting="namespace_packages=['old'],"):
    script = f"from setuptools import setup\nsetup(name='old-{name}', {setting} packages=['old.{name}'])\n"
    return {f"{name}/setup.py": script, f"{name}/old/{name}/__init__.py": "x = 1\n"}


def test_one_entry_of_format_1_accepts_a_whole_group_until_the_baseline_is_renewed(tmp_path):
    write(tmp_path, legacy("a") | legacy("b") | format_1(findings=[("a/setup.py", "pkg-resources", "", "warning")]))
    done = nslint(tmp_path, "check", *BASELINE, "--strict")
    assert (done.returncode, "has an older format" in done.stdout) == (0, True)
    assert found(write(tmp_path, legacy("a", "")), *BASELINE) == []
    nslint(tmp_path, "check", *BASELINE, "--update-baseline")
    assert found(write(tmp_path, legacy("c")), *BASELINE) == [("pkg-resources", "warning", "c/setup.py")]


def test_format_1_knows_the_other_parties_to_a_collision_as_victims(tmp_path):
    copies = {f"libs/{name}/src/acme/common.py": f"owner = {name!r}\n" for name in "abc"}
    level = {
        "culprits": [{"path": "libs/a/src/acme/common.py", "severity": "error"}],
        "hidden": [{"module": "acme.common", "distribution": f"libs/{name}"} for name in "abc"],
    }
    assert found(write(tmp_path, HEALTHY | copies | format_1({"acme.common": level})), *BASELINE) == []
    (tmp_path / "libs/a/src/acme/common.py").unlink()
    assert found(tmp_path, *BASELINE) == []
    write(tmp_path, plugin("d") | {"libs/d/src/acme/common.py": "owner = 'd'\n"})
    assert found(tmp_path, *BASELINE) == [("file-collision", "error", "libs/d/src/acme/common.py")]


@pytest.mark.parametrize("severity", ["error", "warning"])
def test_an_entry_of_a_findings_former_rule_covers_it(tmp_path, severity):
    write(
        tmp_path,
        HEALTHY | EMPTY_WHEEL | format_1(findings=[("libs/d/setup.py", "unshipped-portion", "acme", severity)]),
    )
    assert ("empty-wheel", "error", "libs/d/setup.py") in found(tmp_path)
    assert found(tmp_path, *BASELINE) == []


def test_an_ignore_of_a_findings_former_rule_covers_it_and_is_not_unused(tmp_path):
    ignore = "[[ignore-findings]]\nrule = 'unshipped-portion'\npath = 'libs/d'\nreason = 'Later.'\n"
    assert found(write(tmp_path, HEALTHY | EMPTY_WHEEL | {"nslint.toml": ignore})) == []
    assert found(tmp_path, "--ignore", "empty-wheel") == []


def test_an_empty_wheel_that_gains_some_of_its_packages_is_an_improvement(tmp_path):
    commit_all(write(tmp_path, HEALTHY | EMPTY_WHEEL | {"libs/d/acme/e/__init__.py": "x = 1\n"}))
    write(tmp_path, {"libs/d/setup.py": "from setuptools import *\nsetup(name='acme-d', packages=['acme.d'])\n"})
    assert [rule for rule, _, _ in found(tmp_path)] == ["unshipped-portion"]
    assert found(tmp_path, "--since", "HEAD") == []
