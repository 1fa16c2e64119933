import pytest

from tests.support.acme import found
from tests.support.trees import project, write

UNDETERMINED_HOST = project("host", {"host/__init__.py": ""}, tail="[tool.hatch.build.hooks.protobuf]")


@pytest.mark.parametrize(("module", "errors"), [("a.gone", 1), ("host.generated", 0), ("elsewhere", 0)])
def test_an_undetermined_dependency_excuses_only_what_it_could_ship(tmp_path, module, errors):
    scripted = project("a", {"a/__init__.py": ""}, ["host"], tail=f'[project.scripts]\nx = "{module}:main"')
    rules = [rule for rule, _, _ in found(write(tmp_path, UNDETERMINED_HOST | scripted))]
    assert rules == ["broken-entry-point"] * errors + ["undetermined"]
