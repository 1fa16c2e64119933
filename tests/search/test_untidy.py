"""Repositories that never settled on a style: many stray files, at several levels, with dependencies."""

import random

import pytest

import nslint
from nslint.model import limits
from nslint.search import rivals
from tests.support.real import SCALE
from tests.support.trees import EXTEND_PATH, project, write

STYLES = {"strays": (None, ""), "mixed styles": (None, "", EXTEND_PATH)}


def untidy(count, inits, seed, most_required=3):
    chance = random.Random(seed)
    names = [f"p{number}" for number in chance.sample(range(count), count)]  # so that dependencies sort anywhere
    files = {}
    for position, name in enumerate(names):
        level = f"acme/s{chance.randrange(2)}"
        sources = {f"{level}/{name}/__init__.py": "x = 1\n"}
        for folder in ("acme", level):
            if (text := chance.choice(inits)) is not None:
                sources[f"{folder}/__init__.py"] = text
        required = chance.sample(names[:position], min(position, chance.randint(0, most_required)))
        files |= project(name, sources, required)
    return files


def verdicts(report):
    """Each lost module, and whether an install in one mode loses it."""
    lost = {}
    for claim in (claim for finding in report.findings for claim in finding.hidden):
        lost[claim.module] = lost.get(claim.module, False) or claim.uniform
    return lost


@pytest.mark.parametrize("inits", STYLES.values(), ids=STYLES)
def test_every_stray_file_is_named_within_a_budget_that_grows_in_step(tmp_path, monkeypatch, inits):
    monkeypatch.setattr(limits, "MAX_SEARCH_STEPS", 60 * 400)
    files = untidy(60, inits, seed=1)
    report = nslint.check(write(tmp_path, files))
    assert report.untried == ()
    assert {finding.path for finding in report.findings} == {path for path, text in files.items() if text == ""}


@pytest.mark.parametrize("inits", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize("seed", range(2 * SCALE))
def test_the_shortcuts_lose_no_victim_and_their_witnesses_hold(tmp_path, monkeypatch, inits, seed):
    root = write(tmp_path, untidy(9, inits, seed, most_required=2))
    quick = nslint.check(root)
    monkeypatch.setattr(rivals, "MOST_TRIED_SINGLY", 9)
    assert verdicts(quick) == verdicts(nslint.check(root))
    for finding in quick.findings:
        for claim in finding.hidden[:1]:
            assert nslint.explain(claim.module, path=root, install=claim.install).modules[0].origin is None


def test_a_search_that_hits_its_limit_reports_what_it_found_and_what_it_did_not_try(tmp_path, monkeypatch):
    root = write(tmp_path, untidy(30, STYLES["strays"], seed=1))
    whole = nslint.check(root)
    monkeypatch.setattr(limits, "MAX_SEARCH_STEPS", 300)
    cut_short = nslint.check(root)
    [untried] = cut_short.untried
    assert untried.startswith("The search stopped at its limit of 300 steps, and did not try whether anything hides")
    assert set() < set(verdicts(cut_short)) < set(verdicts(whole))


def test_a_long_search_tells_how_far_it_has_come(tmp_path):
    told = []
    nslint.check(write(tmp_path, untidy(120, STYLES["mixed styles"], seed=1)), progress=told.append)
    assert any(line.startswith("trying ") and " of " in line for line in told)
