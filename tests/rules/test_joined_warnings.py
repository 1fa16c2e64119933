"""Warnings that repeat one mistake are one finding, which still names each."""

import pytest

import nslint
from tests.support.trees import project, write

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
