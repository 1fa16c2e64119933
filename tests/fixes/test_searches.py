"""How much searching it takes to plan fixes, and what a search that is cut short confirms."""

import random

import pytest

import nslint
import nslint_rules
from nslint.api import plan_fixes
from nslint.rule import Repair
from nslint.search.exposure import Exposures
from tests.support.acme import BROKEN
from tests.support.trees import project, write


@pytest.fixture
def searches(monkeypatch):
    """The settings of each search of a simulated repository."""
    made, examine = [], plan_fixes.examine

    def recording(repository, settings, *others):
        made.append(settings)
        return examine(repository, settings, *others)

    monkeypatch.setattr(plan_fixes, "examine", recording)
    return made


def test_an_untidy_repository_takes_one_further_search_with_few_rules(tmp_path, searches):
    dice = random.Random(1)
    for number in range(12):
        group = f"acme/g{number % 3}"
        strays = {f"{folder}/__init__.py": "" for folder in ("acme", group) if dice.random() < 0.5}
        requires = [f"acme-{number - 1}"] if number % 4 else []
        write(tmp_path, project(f"acme-{number}", {f"{group}/m{number}.py": "x = 1\n"} | strays, requires))
    findings = nslint.check(tmp_path).findings
    assert len(findings) > 5
    assert all(finding.fixable for finding in findings)
    [settings] = searches
    assert {nslint_rules.RULES[rule].repair for rule in settings.rules} <= {Repair.MATCH_STYLE, Repair.SHARE_LEVEL}


def test_a_search_that_reaches_its_limit_confirms_no_fix(tmp_path, monkeypatch):
    examine = plan_fixes.examine

    def cut_short(*arguments):
        examination = examine(*arguments)
        examination.evidence.untried = ["Some installs were not tried."]
        return examination

    monkeypatch.setattr(plan_fixes, "examine", cut_short)
    [finding] = nslint.check(write(tmp_path, BROKEN)).findings
    assert not finding.fixable
    assert "reached its limit" in finding.notes[-1]


def test_trying_a_fix_does_not_look_through_the_other_wheels_again(tmp_path, monkeypatch):
    looks, examine, below = [], plan_fixes.examine, Exposures.below

    def counting(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(Exposures, "below", lambda *place: looks.append(place) or below(*place))
            return examine(*arguments)

    monkeypatch.setattr(plan_fixes, "examine", counting)
    write(tmp_path, project("a", {"acme/ext/a.py": "x = 1\n", "acme/ext/__init__.py": ""}))
    write(tmp_path, project("b", {"acme/ext/b.py": "x = 1\n"}))
    counts = []
    for others in (2, 20):
        for number in range(others):
            write(tmp_path, project(f"other{number}", {f"acme/other{number}.py": "x = 1\n"}))
        looks.clear()
        assert [finding.fixable for finding in nslint.check(tmp_path).findings] == [True]
        counts.append(len(looks))
    assert 0 < counts[0] == counts[1]
