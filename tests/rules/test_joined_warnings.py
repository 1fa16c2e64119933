"""Warnings that repeat one mistake are one finding, which still names each."""

import pytest

import nslint
from tests.support.trees import project, pyproject, write

CORE = project("core", {"core/__init__.py": "VALUE = 1\n"})


@pytest.mark.parametrize(("names", "instances"), [("ab", [1, 1]), ("abc", [3])])
def test_packaging_that_many_applications_neglect_is_one_warning(tmp_path, names, instances):
    files = dict(CORE)
    for name in names:
        files |= project(name, {f"{name}/__init__.py": "import core\n"}) | {f"{name}/Dockerfile": ""}
    assert [len(finding.instances) for finding in nslint.check(write(tmp_path, files)).warnings] == instances


def test_all_that_a_command_lacks_of_the_extras_is_one_warning(tmp_path):
    tail = 'optional-dependencies.all = ["idna", "click"]\nscripts.shop = "shop.cli:main"'
    sources = {"shop/__init__.py": "VALUE = 1\n", "shop/cli.py": "import idna\nimport click\nmain = print\n"}
    [finding] = nslint.check(write(tmp_path, project("shop", sources, ["attrs"], tail=tail))).warnings
    assert (finding.rule, len(finding.instances)) == ("undeclared-dependency", 2)
    assert finding.message.endswith("imports click, which only an extra requires (and 1 more like it)")
    assert finding.notes[-1] == "Also at shop/src/shop/cli.py:1, shop imports idna, which only an extra requires."


def test_the_bare_imports_of_one_folder_are_one_warning(tmp_path):
    sources = {f"shop/jobs/{name}.py": "VALUE = 1\n" for name in ("config", "database")}
    sources |= {"shop/__init__.py": "VALUE = 1\n", "shop/jobs/run.py": "import config\nimport database\n"}
    [finding] = nslint.check(write(tmp_path, project("shop", sources))).warnings
    assert (finding.rule, len(finding.instances)) == ("missing-module", 2)


@pytest.mark.parametrize(("names", "instances"), [("ab", [1, 1]), ("abc", [3])])
def test_inner_modules_of_many_projects_that_count_on_one_sibling_are_one_warning(tmp_path, names, instances):
    files = dict(CORE)
    for name in names:
        files |= project(name, {f"{name}/__init__.py": "VALUE = 1\n", f"{name}/admin.py": "import core\n"})
    assert [len(finding.instances) for finding in nslint.check(write(tmp_path, files)).warnings] == instances


def test_a_package_that_fails_is_not_joined_to_inner_modules(tmp_path):
    files = project(
        "core", {"core/__init__.py": "import d\n"} | {f"core/{name}.py": f"import {name}\n" for name in "abc"}
    )
    for name in "abcd":
        files |= project(name, {f"{name}.py": "VALUE = 1\n"}, ["core"])
    assert sorted(len(finding.instances) for finding in nslint.check(write(tmp_path, files)).warnings) == [1, 3]


def with_hook(name, code):
    hook = {f"{name}/hatch_build.py": f"import shutil\n{code}\n"}
    return project(name, {f"{name}.py": "VALUE = 1\n"}, tail="[tool.hatch.build.hooks.custom]") | hook


@pytest.mark.parametrize(
    ("code", "messages"),
    [
        ("shutil.copyfile('../LICENSE', 'LICENSE')", []),
        (
            "shutil.copyfile('../LICENSE', 'src/terms.py')",
            ["this build script calls shutil.copyfile(), which can change the wheel's modules (and 1 more like it)"],
        ),
    ],
)
def test_copies_of_a_hook_are_one_warning_or_none_for_a_licence(tmp_path, code, messages):
    report = nslint.check(write(tmp_path, with_hook("a", code) | with_hook("b", code)))
    assert [finding.message for finding in report.findings] == messages


def test_a_project_that_bundles_its_siblings_is_one_warning(tmp_path):
    bundle = "[tool.hatch.build.targets.wheel]\npackages = ['a/src/a', 'b/src/b']"
    files = {"pyproject.toml": pyproject("all", requires=["a", "b"], tail=bundle)}
    for name in "ab":
        files |= project(name, {f"{name}/__init__.py": "def run(): ...\n"})
    [finding] = nslint.check(write(tmp_path, files)).findings
    assert finding.message == "2 distributions ship a, with the same code (and 1 more like it)"
