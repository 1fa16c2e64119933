"""Baselines and ignores that were written before findings had instances, or under a rule's former name."""

import json

import pytest

from tests.support.acme import HEALTHY, found, plugin
from tests.support.trees import commit_all, nslint, project, write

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


@pytest.mark.parametrize(("severity", "is_accepted"), [("error", True), ("warning", False)])
def test_format_1_accepts_an_empty_wheel_only_where_it_recorded_one(tmp_path, severity, is_accepted):
    """nslint 0.1 reported it as an `unshipped-portion`, and always as an error."""
    write(
        tmp_path,
        HEALTHY | EMPTY_WHEEL | format_1(findings=[("libs/d/setup.py", "unshipped-portion", "acme", severity)]),
    )
    assert found(tmp_path, *BASELINE) == ([] if is_accepted else [("empty-wheel", "error", "libs/d/setup.py")])


def test_a_warning_of_format_1_accepts_its_own_tree_but_not_the_wheel_emptied(tmp_path):
    def shipping(packages):
        settings = f"name='acme-web', package_dir={{'': 'src'}}, packages={packages}"
        return {"web/setup.py": f"from setuptools import setup\nsetup({settings})\n"}

    sources = {"web/src/acme/web/__init__.py": "from . import extra\n", "web/src/acme/web/extra/__init__.py": "x = 1\n"}
    baseline = format_1(findings=[("web/setup.py", "unshipped-portion", "acme.web", "warning")])
    write(tmp_path, sources | baseline | shipping(["acme.web"]))
    assert found(tmp_path) == [("unshipped-portion", "error", "web/setup.py")]
    assert found(tmp_path, *BASELINE) == []
    for packages in ([], ["tests"]):
        write(tmp_path, shipping(packages) | {"web/src/tests/__init__.py": ""})
        assert ("empty-wheel", "error", "web/setup.py") in found(tmp_path, *BASELINE)


def test_format_1_accepts_a_party_to_a_clash_that_loses_nothing(tmp_path):
    files = {}
    for name in "abc":
        files |= project(name, {f"acme/{name}.py": "x = 1\n", "unit_tests/__init__.py": ""})
    files |= {f"{name}/src/unit_tests/_fixtures.py": f"owner = {name!r}\n" for name in "bc"}
    level = {
        "culprits": [{"path": "b/src/unit_tests/_fixtures.py", "severity": "error"}],
        "hidden": [{"module": "unit_tests._fixtures", "distribution": name} for name in "bc"],
    }
    write(tmp_path, files | format_1({"unit_tests._fixtures": level}))
    assert [rule for rule, _, _ in found(tmp_path, "--ignore", "stray-top-level")] == ["order-dependent"]
    assert found(tmp_path, *BASELINE, "--ignore", "stray-top-level") == []


def test_an_ignore_of_the_rule_that_reported_a_finding_in_0_1_covers_it_and_is_not_unused(tmp_path):
    ignore = "[[ignore-findings]]\nrule = 'unshipped-portion'\npath = 'libs/d'\nreason = 'Later.'\n"
    assert found(write(tmp_path, HEALTHY | EMPTY_WHEEL | {"nslint.toml": ignore})) == []
    assert found(tmp_path, "--ignore", "empty-wheel") == []


def test_an_empty_wheel_that_gains_some_of_its_packages_is_an_improvement(tmp_path):
    commit_all(write(tmp_path, HEALTHY | EMPTY_WHEEL | {"libs/d/acme/e/__init__.py": "x = 1\n"}))
    write(tmp_path, {"libs/d/setup.py": "from setuptools import *\nsetup(name='acme-d', packages=['acme.d'])\n"})
    assert [rule for rule, _, _ in found(tmp_path)] == ["unshipped-portion"]
    assert found(tmp_path, "--since", "HEAD") == []
