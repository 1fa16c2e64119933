"""Fix the recorded cases and random monorepos, and hold the results against the promises and against real installs."""

import ast
import os

import pytest

import nslint
from tests.conformance.recording import record
from tests.fixes.support import changes_between, fix_in_process, snapshot
from tests.support.cases import CASES
from tests.support.monorepos import random_case
from tests.support.real import SCALE
from tests.support.trees import write
from tests.support.verdicts import holder

GENERATED = [case for case in CASES if case["id"].startswith("g")]
COLLIDING = 391  # the seed of a monorepo where the fix changes which of two colliding files wins


def hides_modules(root):
    return any(finding.hidden for finding in nslint.check(root).errors)


def statements(source):
    """All but the docstring, and what only calls on pkg_resources."""
    module = ast.parse(source)
    texts = map(ast.unparse, module.body[ast.get_docstring(module) is not None :])
    return [text for text in texts if "pkg_resources" not in text and "declare_namespace" not in text]


def failures(root, case):
    """Each import that fails under a plan of one or two distributions and what they require."""
    folders, requires = case["distributions"], case.get("requires", {})
    failing = set()
    for pair in {frozenset((one, other)) for one in folders for other in folders}:
        members = set(pair)
        while missing := {other for member in members for other in requires.get(member, ())} - members:
            members |= missing
        wanted = {path: name for path, name in case["modules"].items() if holder(case, path) in members}
        # Of two wheels with one file the last wins, and pip may put either last.
        for mode, backwards in (("editable", False), ("wheel", False), ("wheel", True)):
            install = [(mode, member) for member in sorted(members, reverse=backwards)]
            traces = nslint.explain(*wanted.values(), path=root, install=install)
            failing |= {path for path, trace in zip(wanted, traces.modules, strict=True) if trace.origin != path}
    return failing


@pytest.mark.parametrize(
    "case", [*CASES, *map(random_case, sorted({*range(20 * SCALE), COLLIDING}))], ids=lambda case: case["id"]
)
def test_a_fix_does_what_check_promised_and_no_harm(tmp_path, case):
    root = write(tmp_path / "tree", case["files"])
    before, findings = snapshot(root), nslint.check(root).findings
    if not any(finding.fixable for finding in findings):
        fix_in_process(root)
        assert snapshot(root) == before
        return
    wheels, failing = nslint.list_distributions(root), failures(root, case)

    fix_in_process(root)

    changes, left = changes_between(before, snapshot(root)), nslint.check(root).findings
    assert not any(finding.fixable for finding in left)
    promised = {(finding.rule, finding.severity, finding.path) for finding in findings if finding.fixable}
    assert promised.isdisjoint((finding.rule, finding.severity, finding.path) for finding in left)
    for path in (path for path in changes if path.endswith("__init__.py")):
        remaining = iter(statements(changes[path] or b""))
        assert all(statement in remaining for statement in statements(before.get(path, b"")))
    for old, new in zip(wheels, nslint.list_distributions(root), strict=True):
        assert {source for source in old.files.values() if changes.get(source, True)} <= set(new.files.values())
        assert not any(path.startswith("tests/") for path in new.files.keys() - old.files.keys())
    assert failures(root, case) & {source for wheel in wheels for source in wheel.files.values()} <= failing


def test_most_generated_cases_with_a_hidden_module_come_out_with_none(tmp_path):
    roots = [root for case in GENERATED if hides_modules(root := write(tmp_path / case["id"], case["files"]))]
    for root in roots:
        fix_in_process(root)
    assert (len(roots), sum(not hides_modules(root) for root in roots)) == (50, 28)


@pytest.mark.skipif(os.name == "nt", reason="the recorder forks")
@pytest.mark.parametrize("number", range(min(2 * SCALE, 28)))
def test_a_fixed_tree_really_imports(cured, number):
    case = record(cured[number])
    for plan in case["plans"]:
        # A wheel that was empty all along is another finding, and stays one.
        installed = tuple(f"{folder}/" for _, folder in plan["install"] if case["wheels"][folder]["files"])
        wanted = {name: path for path, name in cured[number]["modules"].items() if path.startswith(installed)}
        if len({mode for mode, _ in plan["install"]}) == 1:
            assert {name: plan["imports"][name] for name in wanted} == wanted, plan["install"]


@pytest.fixture(scope="module")
def cured(tmp_path_factory):
    """The first cases that had a hidden-module error, and have none once they are fixed."""
    cases = []
    for case in GENERATED:
        root = write(tmp_path_factory.mktemp("cured") / "tree", case["files"])
        if hides_modules(root):
            fix_in_process(root)
            if not hides_modules(root):
                cases.append(case | {"files": snapshot(root)})
        if len(cases) == 2 * SCALE:
            break
    return cases
