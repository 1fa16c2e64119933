"""The witness search against brute force: the simulator imports every module under every plan."""

from itertools import permutations, product

import pytest

import nslint
from nslint.discovery import discover
from nslint.files.working import working_tree
from nslint.imports.interpreter import Interpreter
from nslint.imports.sources import Sources
from nslint.model.settings import Settings
from tests.support.monorepos import random_case
from tests.support.real import SCALE
from tests.support.trees import write
from tests.support.verdicts import mismatches

BATCH = 10
RARE = {  # seeds that only the long mode reaches
    "the namespace line of a wheel comes before that of an editable": 1522,
    "one of two colliding files has a uniform witness": 2460,
    "a dependency takes the .pth file of another": 3135,
    "two dependencies that require one another share a .pth file": 4095,
}


@pytest.mark.parametrize("batch", range(12 * SCALE))
def test_search_finds_what_enumeration_finds(tmp_path, batch):
    python = (3, 15) if batch % 4 == 3 else (3, 11)
    for seed in range(batch * BATCH, (batch + 1) * BATCH):
        assert_agrees(tmp_path, seed, python)


@pytest.mark.parametrize("seed", RARE.values(), ids=RARE)
def test_rare_cases(tmp_path, seed):
    assert_agrees(tmp_path, seed, (3, 11))


def assert_agrees(folder, seed, python):
    case = random_case(seed, most=6 if seed % 5 == 0 else 4)
    root = write(folder / str(seed), case["files"])
    findings = nslint.check(root, target_python="{}.{}".format(*python)).findings
    assert list(mismatches(enumerated(case, root, python), findings)) == [], f"seed {seed}"


def enumerated(case, root, python):
    repository = discover(working_tree(root), Settings(target_python=python))
    by_path = {each.path: each for each in repository.distributions}
    assert sorted(by_path) == sorted(case["distributions"])
    assert not any(each.doubts for each in by_path.values())
    sources, names = Sources(repository.tree, by_path.values()), set(case["modules"].values())
    plans = []
    for plan in all_plans(case, by_path):
        interpreter = Interpreter(sources, python, [(folder, by_path[folder].installs[mode]) for mode, folder in plan])
        plans.append({"install": plan, "imports": {name: interpreter.import_module(name).origin for name in names}})
    return case | {"plans": plans, "wheels": {path: {"files": each.files} for path, each in by_path.items()}}


def all_plans(case, by_path):
    folders = case["distributions"]
    for modes in product((None, "editable", "wheel"), repeat=len(folders)):
        chosen = {folder: mode for folder, mode in zip(folders, modes, strict=True) if mode}
        if chosen and all(required in chosen for folder in chosen for required in case["requires"][folder]):
            editables = [("editable", folder) for folder, mode in chosen.items() if mode == "editable"]
            wheels = [folder for folder, mode in chosen.items() if mode == "wheel"]
            versions = {(name, case["files"][file]) for each in wheels for name, file in by_path[each].files.items()}
            order_matters = len(versions) > len(dict(versions))
            names = {step: by_path[step[1]].installs["editable"].pth_files[0].name for step in editables}
            rivals = [step for step in editables if [*names.values()].count(names[step]) > 1]
            for last, order in product(permutations(rivals), permutations(wheels) if order_matters else [wheels]):
                yield [step for step in editables if step not in rivals] + [*last, *(("wheel", each) for each in order)]
