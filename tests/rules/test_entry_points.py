import pytest

from tests.audit.support import wheel_files, written_environment
from tests.support.acme import found
from tests.support.trees import project, write

UNDETERMINED_HOST = project("host", {"host/__init__.py": ""}, tail="[tool.hatch.build.hooks.protobuf]")


@pytest.mark.parametrize(("module", "errors"), [("a.gone", 1), ("host.generated", 0), ("elsewhere", 0)])
def test_an_undetermined_dependency_excuses_only_what_it_could_ship(tmp_path, module, errors):
    scripted = project("a", {"a/__init__.py": ""}, ["host"], tail=f'[project.scripts]\nx = "{module}:main"')
    rules = [rule for rule, _, _ in found(write(tmp_path, UNDETERMINED_HOST | scripted))]
    assert rules == ["broken-entry-point"] * errors + ["undetermined"]


@pytest.mark.parametrize(("requires", "severity"), [("", "error"), ("Requires-Dist: tool\n", "warning")])
def test_the_broken_command_of_a_published_dependency_is_a_warning(tmp_path, requires, severity):
    notes = {"INSTALLER": "pip", "entry_points.txt": "[console_scripts]\ntool = tool:main\n"}
    tool = wheel_files("tool", {"tool/__init__.py": ""} | {f"tool-1.0.dist-info/{name}": notes[name] for name in notes})
    written_environment(tmp_path, tool | wheel_files("app", {"app/__init__.py": ""}, requires))
    assert [finding[:2] for finding in found(tmp_path, "--venv", "env")] == [("broken-entry-point", severity)]


@pytest.mark.parametrize(("file", "errors"), [("settings.yaml", 0), ("other.yaml", 1)])
def test_a_plugin_may_name_a_data_file_for_its_host_to_open(tmp_path, file, errors):
    tail = 'entry-points."host.settings".a = "a:settings.yaml"'
    files = project("a", {"a/__init__.py": "", f"a/{file}": ""}, tail=tail)
    assert [rule for rule, _, _ in found(write(tmp_path, files))] == ["broken-entry-point"] * errors
