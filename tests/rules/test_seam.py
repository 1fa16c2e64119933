"""Each rule stands on its own, and a check leaves nothing behind."""

import dataclasses
import gc

import pytest

import nslint
from nslint.files.tree import Tree
from nslint.model.faults import FaultKind
from nslint_rules import RULES
from tests.support.acme import BROKEN, HEALTHY
from tests.support.monorepos import random_case
from tests.support.real import SCALE
from tests.support.trees import project, pyproject, write

CODE = "VALUE = 1\n"
TWO_FAULTS = {
    "pyproject.toml": pyproject(
        "tool",
        tail='[tool.hatch.build.targets.wheel]\npackages = ["src/tool", "src/json"]\n'
        'force-include = { "made/extra.py" = "tool/extra.py" }',
    ),
    "src/tool/__init__.py": "",
    "src/json/mine.py": CODE,
    "made/extra.py": CODE,
}


def said(findings):
    return [(finding.rule, finding.severity, finding.path, finding.message, finding.hidden) for finding in findings]


def test_exactly_one_rule_speaks_for_each_kind_of_fault():
    kinds = [kind for rule in RULES.values() for kind in rule.speaks_for]
    assert sorted(kind.name for kind in kinds) == sorted(kind.name for kind in FaultKind)


def test_two_faults_of_one_file_stay_two(tmp_path):
    findings = nslint.check(write(tmp_path, TWO_FAULTS)).findings
    assert [(finding.rule, finding.path, [claim.module for claim in finding.hidden]) for finding in findings] == [
        ("stdlib-shadow", "pyproject.toml", ["json.mine"]),
        ("editable-differs", "pyproject.toml", ["tool.extra"]),
    ]


@pytest.mark.parametrize("seed", range(3 * SCALE))
def test_a_rule_finds_alone_what_it_finds_among_all(tmp_path, seed):
    unreadable = project("z", {"ns/__init__.py": "print 'old'\n", "ns/z.py": CODE, "ns/z/stale.py": "print 'old'\n"})
    root = write(tmp_path, random_case(seed)["files"] | unreadable)
    among_all = nslint.check(root).findings
    assert among_all
    for name in (rule.name for rule in RULES.values() if not rule.opt_in):
        alone = [finding for finding in nslint.check(root, select=[name]).findings if finding.rule == name]
        assert said(alone) == said(finding for finding in among_all if finding.rule == name)


def test_an_unreadable_environment_is_reported_with_or_without_another_fault(tmp_path):
    broken = {"requirements.txt": "-e ./libs/a\n-r gone.txt\n"}
    with_fault, without = (
        nslint.check(write(tmp_path / name, files | broken), select=["undetermined"]).findings
        for name, files in (("broken", BROKEN), ("healthy", HEALTHY))
    )
    assert with_fault == without != ()


def test_an_environment_that_env_names_gets_the_collisions_of_a_plain_check(tmp_path):
    files = project("a", {"acme/a.py": "", "acme/shared.py": CODE, "acme/Rates.py": ""})
    files |= project("b", {"acme/b.py": "", "acme/shared.py": CODE, "acme/rates.py": ""})
    root = write(tmp_path, files | {"requirements.txt": "./a\n./b\n"})
    findings = nslint.check(root, env="requirements.txt").findings
    assert [finding.rule for finding in findings] == ["case-collision", "file-collision"]


def test_equal_findings_compare_equal_whatever_else_the_repository_holds(tmp_path):
    chain = project("core", {"acme/core.py": CODE}) | project("mid", {"acme/mid.py": CODE}, ["core"])
    chain |= project("top", {"acme/top.py": CODE}, ["mid"]) | project(
        "stray", {"acme/__init__.py": "", "acme/s.py": ""}
    )
    [before] = nslint.check(write(tmp_path, chain)).findings
    [after] = nslint.check(write(tmp_path, project("aaa", {"unrelated.py": CODE}))).findings
    assert before == after
    assert hash(before) == hash(after)
    assert dataclasses.asdict(before.hidden[0])["install"] == before.hidden[0].install


def test_a_check_keeps_no_tree_alive(tmp_path):
    def trees():
        gc.collect()
        return sum(isinstance(alive, Tree) for alive in gc.get_objects())

    root, before = write(tmp_path, BROKEN), trees()
    reports = [nslint.check(root) for _ in range(3)]
    assert reports[0] == reports[2]
    assert trees() <= before


def test_the_api_has_the_commands_that_reproduce_a_finding(tmp_path):
    [finding] = nslint.check(write(tmp_path, BROKEN)).findings
    assert finding.reproduce == ("pip install --no-deps -e ./libs/a -e ./libs/b", 'python -I -c "import acme.a"')
