"""A mistake in the configuration stops the run, and says where it is and what is allowed."""

import pytest

from tests.support.acme import HEALTHY
from tests.support.trees import nslint, write

ENTRY = '[[ignore-findings]]\nrule = "stray-init"\npath = "a"\n'


def complaint(root, files, *arguments, **variables):
    done = nslint(write(root, HEALTHY | files), "check", *arguments, **variables)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\nselct = []", ":2: selct is not a setting; did you mean 'select'?"),
        ('Target_Python = "3.12"', "did you mean 'target-python'?"),
        ('ignore = ["stray_init"]', ":1: ignore cannot be 'stray_init'; did you mean 'stray-init'?"),
        ('ignore = "stray-init"', "ignore must be a list of rule names, not 'stray-init'"),
        ('ignore = [{ rule = "stray-init" }]', "ignore must be one of "),
        ('strict = "yes"', "strict must be true or false, not 'yes'"),
        ("target-python = 3.10", 'target-python must be a version in quotes, such as "3.12", not 3.1'),
        (
            '[severity]\nstray-init = "off"',
            ":2: severity.stray-init cannot be 'off'\nIt must be one of error, warning.",
        ),
        ('severity.stry-init = "error"', "did you mean 'stray-init'?"),
        ('[namespaces.acme.ext]\nstyle = "native"', 'a name with dots needs quotes: "acme.ext"'),
        ('[namespaces."acme/ext"]\nstyle = "native"', 'namespaces."acme/ext" is not a valid key'),
        ('[namespaces."a.b"]\nstyle = "native"\n[namespaces.a]\nstyle = 1', ":4: namespaces.a.style must be one of"),
        ('ignore = [ # ], "\n"stray-init",\n\n"x",\n]', ":4: ignore cannot be 'x'"),
        ("[namespaces.acme]", "namespaces.acme lacks the key style, which must be one of native, pkgutil"),
        ('[namespaces.acme]\nstyle = "pkgutil"\ntemplate = "# hello"', ":3: namespaces.acme.template must call"),
        ('[namespaces.acme]\nstyle = "native"\nstub-shipped = true', "applies only to the style pkgutil"),
        (f'{ENTRY}reason = "[[ignore-findings]] {{"\n{ENTRY}', ":5: ignore-findings lacks the key reason"),
        (f'{ENTRY}reason = " "', "ignore-findings.reason must be a sentence that says why"),
        ('[distributions."../x"]\npackages = []', "stays inside the repository"),
        ('distributions.a.packages = []\ndistributions."a/".packages = []', "repeats 'a'"),
        ('exclude = ["!"]', "exclude must be a pattern as in .gitignore"),
        ("exclude = ['libs\\a']", "must separate folders with /"),
        ("strict = true\nstrict", ":2: the file is not valid TOML"),
        ("strict = true".encode("utf-16"), "the file is not UTF-8 text"),
        ("strict = true\n[tool.nslint]", "strict stands outside [tool.nslint]"),
    ],
)
def test_in_the_file(tmp_path, text, expected):
    message = complaint(tmp_path, {"nslint.toml": text})
    assert "nslint.toml:" in message
    assert expected in message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[tool.other]\nstrict = 1\n[tool.nslint]\nstrict = 1", "pyproject.toml:4: tool.nslint.strict must be true or"),
        ("[tool]\nnslint = 1", "pyproject.toml:2: tool.nslint must be a table"),
        ("[tool.NS-Lint]", "did you mean [tool.nslint]?"),
        ("[nslint]", "did you mean [tool.nslint]?"),
        ("[tool.nslint", "pyproject.toml:1: the file is not valid TOML"),
        ("[tool.nslint] # café".encode("cp1252"), "the file is not UTF-8 text"),
    ],
)
def test_in_the_project_file(tmp_path, text, expected):
    assert expected in complaint(tmp_path, {"pyproject.toml": text})


def test_in_variables_and_flags(tmp_path):
    assert "NSLINT_STRICT must be true or false, not 'maybe'" in complaint(tmp_path, {}, NSLINT_STRICT="maybe")
    assert "only in the configuration file" in complaint(tmp_path, {}, NSLINT_SEVERITY="error")
    assert "--select cannot be 'stray'; did you mean 'stray-init'?" in complaint(tmp_path, {}, "--select", "stray")
    assert "absent.toml" in complaint(tmp_path, {}, "--config", "absent.toml")


def test_a_folder_or_level_that_is_not_there_gets_a_note(tmp_path):
    text = 'distributions."lib/a".packages = []\nnamespaces.acne.style = "native"'
    done = nslint(write(tmp_path, HEALTHY | {"nslint.toml": text}), "check")
    assert done.returncode == 0
    assert "did you mean 'libs/a'?" in done.stdout
    assert "did you mean 'acme'?" in done.stdout


def test_two_files_are_one_too_many(tmp_path):
    files = {"nslint.toml": "", "pyproject.toml": "[tool.nslint]\nstrict = true"}
    assert "Keep the settings in one of the two files" in complaint(tmp_path, files)
