"""The witness search against brute force: the simulator imports every module under every plan."""

import json
from itertools import permutations, product
from pathlib import Path

import pytest

import nslint
from nslint.discovery import discover
from nslint.files.working_tree import working_tree
from nslint.importsystem.interpreter import Interpreter
from nslint.importsystem.sources import Sources
from nslint.model.settings import Settings
from tests.support.monorepos import random_case
from tests.support.real import SCALE
from tests.support.shortcuts import SIZES, search_as
from tests.support.trees import write
from tests.support.verdicts import mismatches

BATCH = 10
RARE = json.loads(Path(__file__).with_name("rare_cases.json").read_text(encoding="utf-8"))  # found by the long mode


@pytest.mark.parametrize("batch", range(12 * SCALE))
def test_search_finds_what_enumeration_finds(tmp_path, monkeypatch, batch):
    python = (3, 15) if batch % 4 == 3 else (3, 11)
    for seed in range(batch * BATCH, (batch + 1) * BATCH):
        assert_agrees(tmp_path / str(seed), random_case(seed, most=6 if seed % 5 == 0 else 4), python, monkeypatch)


@pytest.mark.parametrize("case", RARE, ids=lambda case: case["about"])
def test_rare_cases(tmp_path, monkeypatch, case):
    assert_agrees(tmp_path, case, (3, 11), monkeypatch)


def assert_agrees(root, case, python, monkeypatch):
    write(root, case["files"])
    truth = enumerated(case, root, python)
    for size in SIZES:
        with monkeypatch.context() as patch:
            search_as(size, patch)
            findings = nslint.check(root, target_python="{}.{}".format(*python)).findings
        assert list(mismatches(truth, findings)) == [], f"{case.get('id')}, {size}"


def enumerated(case, root, python):
    repository = discover(working_tree(root), Settings(target_python=python))
    by_path = {member.path: member for member in repository.distributions}
    assert sorted(by_path) == sorted(case["distributions"])
    assert not any(member.doubts for member in by_path.values())
    sources, names = Sources(repository.tree, by_path.values()), set(case["modules"].values())
    plans = []
    for plan in all_plans(case, by_path):
        interpreter = Interpreter(sources, python, [(folder, by_path[folder].installs[mode]) for mode, folder in plan])
        plans.append({"install": plan, "imports": {name: interpreter.import_module(name).origin for name in names}})
    return case | {"plans": plans, "wheels": {path: {"files": member.files} for path, member in by_path.items()}}


def all_plans(case, by_path):
    folders = case["distributions"]
    for modes in product((None, "editable", "wheel"), repeat=len(folders)):
        chosen = {folder: mode for folder, mode in zip(folders, modes, strict=True) if mode}
        if chosen and all(required in chosen for folder in chosen for required in case["requires"][folder]):
            editables = [("editable", folder) for folder, mode in chosen.items() if mode == "editable"]
            wheels = [folder for folder, mode in chosen.items() if mode == "wheel"]
            versions = {(name, case["files"][file]) for wheel in wheels for name, file in by_path[wheel].files.items()}
            order_matters = len(versions) > len(dict(versions))
            names = {step: by_path[step[1]].installs["editable"].pth_files[0].name for step in editables}
            rivals = [step for step in editables if [*names.values()].count(names[step]) > 1]
            for last, order in product(permutations(rivals), permutations(wheels) if order_matters else [wheels]):
                yield [step for step in editables if step not in rivals] + [
                    *last,
                    *(("wheel", wheel) for wheel in order),
                ]
