"""A declared environment decides how bad a fault is, and can be checked and explained alone."""

from tests.support.trees import nslint, nslint_json, project, pyproject, write

STRAY = "host/acme/__init__.py"
# The host's finder keeps its file harmless while it is editable, and wheels merge: only a mixed install suffers.
FILES = {
    "host/pyproject.toml": pyproject("host", "setuptools"),
    STRAY: "",
    "host/acme/host.py": "",
    **project("plugin", {"acme/plugin.py": ""}),
}
CONFIGURATION = """
[tool.nslint.environments.notebook]
install = [{ mode = "editable", path = "plugin" }]
working-directory = "host"
"""


def verdicts(root, *arguments):
    findings = nslint_json(root, "check", *arguments)["findings"]
    return [(finding["path"], finding["severity"], finding["environments"]) for finding in findings]


def test_mixed_install_is_an_error_once_it_is_declared(tmp_path):
    assert verdicts(write(tmp_path, FILES)) == [(STRAY, "warning", [])]
    write(tmp_path, {"requirements.txt": "./host\n-e plugin", "requirements-dev.txt": "-e host\n-e plugin"})
    assert verdicts(tmp_path) == [(STRAY, "error", ["requirements.txt"])]
    assert verdicts(tmp_path, "--env", "requirements-dev.txt") == []


def test_working_directory_comes_first(tmp_path):
    write(tmp_path, FILES | {"pyproject.toml": CONFIGURATION})
    modules = nslint_json(tmp_path, "explain", "acme", "acme.plugin", "--env", "notebook")["modules"]
    assert {name: traced["origin"] for name, traced in modules.items()} == {"acme": STRAY, "acme.plugin": None}
    assert verdicts(tmp_path, "--env", "notebook") == [(STRAY, "error", ["notebook"])]


def test_unknown_name(tmp_path):
    done = nslint(write(tmp_path, FILES | {"pyproject.toml": CONFIGURATION}), "check", "--env", "notebok")
    assert done.returncode == 2
    assert "did you mean 'notebook'?" in done.stderr
