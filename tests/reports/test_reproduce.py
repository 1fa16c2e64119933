"""The reproduce lines, pasted into a real shell in a fresh environment, with real pip and real backends."""

import json
import os
import shlex
import subprocess
import sysconfig

import pytest

from tests.audit.support import write_tar, write_zip
from tests.reports.support import CODE, HOSTILE_NAMES, STRAY, stray_repository
from tests.support.real import build, make_environment
from tests.support.trees import EXTEND_PATH, clean_environment, nslint, nslint_json, project, pyproject, write

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")


class Shell:
    """An activated, empty environment. Its pip has no index, and borrows the backends that the tests have."""

    def __init__(self, folder, root):
        self.root = root
        self.python = make_environment(folder / "venv")
        self.wheels = folder / "wheels"
        self.wheels.mkdir()
        pip = self.python.with_name("pip")
        borrowed = shlex.quote(sysconfig.get_path("purelib"))
        options = f"-q --no-index --no-build-isolation --no-compile --find-links {shlex.quote(str(self.wheels))}"
        pip.write_text(f'#!/bin/sh\nPYTHONPATH={borrowed} exec python -m pip --isolated "$@" {options}\n')
        pip.chmod(0o755)

    def run(self, command):
        variables = clean_environment(PATH=f"{self.python.parent}{os.pathsep}{os.environ['PATH']}")
        done = subprocess.run(["sh", "-c", command], cwd=self.root, env=variables, capture_output=True)
        return done.returncode, done.stderr.decode(errors="replace")

    def paste(self, commands):
        """All but the last command must succeed. Returns the last line of its error, or None."""
        for command in commands[:-1]:
            status, errors = self.run(command)
            assert status == 0, errors
        status, errors = self.run(commands[-1])
        return errors.splitlines()[-1].partition(". Did you mean")[0] if status else None


@pytest.fixture
def root(tmp_path):
    return tmp_path / "repository"


@pytest.fixture
def shell(tmp_path, root):
    return Shell(tmp_path, root)


def reproduction(root, *arguments, **options):
    findings = nslint_json(root, "check", *arguments, **options)["findings"]
    return next(finding["reproduce"] for finding in findings if finding["reproduce"])


def test_the_lines_of_the_text_report_fail_until_the_file_is_deleted(root, shell):
    files = stray_repository(0, folder="-e") | project("requests", {"acme/lambda/__init__.py": CODE}, ["acme-a>=9"])
    write(root, files | {"acme/__init__.py": "", "acme/lambda.py": ""})  # the working directory must not count
    shown = nslint(root, "check").stdout.partition("reproduce: ")[2].partition("   = ")[0]
    commands = [line.strip() for line in shown.splitlines()]

    assert shell.paste(commands) == "ModuleNotFoundError: No module named 'acme.lambda'"
    (root / "-e/src/acme/__init__.py").unlink()
    assert shell.paste(commands[-1:]) is None


def test_outside_dependencies_of_a_parent_are_installed(tmp_path, root, shell):
    write(tmp_path, project("outside", {"outside_library.py": CODE}, ["core"]))
    build(tmp_path / "outside", shell.wheels)
    host = project("core", {"acme/__init__.py": f"import outside_library\n{CODE}"}, ["outside>=1; os_name != 'x'"])
    write(root, host | project("plugin", {"acme/plugin.py": CODE}, ["core", "not-needed-to-fail"]))

    assert shell.paste(reproduction(root)) == "ModuleNotFoundError: No module named 'acme.plugin'"


def test_code_whose_dependencies_are_dynamic_is_not_run(root, shell):
    settings = pyproject("core", "setuptools").replace("dependencies = []", 'dynamic = ["dependencies"]')
    setup = "import subprocess, setuptools\nsetuptools.setup(install_requires=subprocess.getoutput('true').split())\n"
    files = {"core/pyproject.toml": settings, "core/setup.py": setup}
    files["core/src/acme/__init__.py"] = f"{EXTEND_PATH}import not_installed\n{CODE}"
    files |= project("p", {"acme/plugins/__init__.py": "", "acme/plugins/p.py": CODE}, ["core"])
    write(root, files | project("q", {"acme/plugins/q.py": CODE}, ["core"]))
    (finding,) = [found for found in nslint_json(root, "check")["findings"] if found["level"] == "acme.plugins"]

    assert "do not run core/src/acme/__init__.py" in nslint(root, "check").stdout
    assert shell.paste(finding["reproduce"]) == "ModuleNotFoundError: No module named 'acme.plugins.q'"
    (root / finding["path"]).unlink()
    assert shell.paste(finding["reproduce"][-1:]) is None


def test_an_old_setuptools_in_the_environment_is_replaced(root, shell):
    declaration = "__import__('pkg_resources').declare_namespace(__name__)"
    commands = reproduction(write(root, project("a", {"acme/__init__.py": declaration, "acme/a.py": CODE})))

    assert commands[-2] == 'pip install "setuptools>=82"'
    assert shell.paste(commands) == "ModuleNotFoundError: No module named 'pkg_resources'"


def test_the_wheel_that_must_win_is_installed_last(root, shell):
    for name in "ab":
        write(root, project(name, {"acme/util.py": f"{name} = 1\n{CODE}"}, name=f"acme-{name}"))
    first, second, probe = reproduction(root)

    assert shell.paste([first, second, probe]).startswith("AssertionError: <module 'acme.util'")
    assert shell.paste([first + " --force-reinstall", probe]) is None


def test_archives_are_installed_as_files(tmp_path, root, shell):
    write(tmp_path, project("a", {"util.py": "A = 1\n" + CODE}) | project("b", {"util.py": "B = 2\n" + CODE}))
    wheels = [build(tmp_path / name, root / "dist").relative_to(root) for name in "ab"]
    first, second, probe = reproduction(root, *wheels)

    assert shell.paste([first, second, probe]).startswith("AssertionError: <module 'util'")
    assert shell.paste([first + " --force-reinstall", probe]) is None


def test_skipped_code_is_shown_by_the_file_that_ran(root, shell):
    first = project("a", {"acme/__init__.py": EXTEND_PATH, "acme/a.py": CODE})
    write(root, first | project("b", {"acme/__init__.py": EXTEND_PATH + CODE, "acme/b.py": CODE}))
    commands = reproduction(root)

    assert shell.paste(commands).startswith("AssertionError: <module 'acme'")
    (root / "a/src/acme/__init__.py").unlink()
    assert shell.paste(commands[-1:]) is None


def test_a_member_that_uv_never_installs(root, shell):
    files = {
        "common/pyproject.toml": "[project]\nname = 'common'\nversion = '1'\n[tool.uv]\npackage = false\n",
        "common/common/__init__.py": CODE,
        "app/pyproject.toml": "[project]\nname = 'app'\nversion = '1'\ndependencies = ['common']\n"
        "[tool.uv.sources]\ncommon.path = '../common'\n",
        "app/main.py": "import common\n",
    }
    write(root, files | project("other", {"other.py": CODE}))

    assert shell.paste(reproduction(root)) == "ModuleNotFoundError: No module named 'common'"
    assert not (root / "app/.venv").exists()


def test_a_name_that_the_standard_library_takes(root, shell):
    write(root, project("a", {"time.py": CODE}))

    assert shell.paste(reproduction(root)) == "AssertionError: <module 'time' (built-in)>"


@pytest.mark.parametrize("mode", ["compat", "strict"])
def test_the_other_editable_modes_of_setuptools(root, shell, mode):
    layout = '[tool.setuptools.packages.find]\ninclude = ["acme*"]\n'
    files = {
        "a/pyproject.toml": pyproject("a", "setuptools", tail=layout),
        "a/acme/__init__.py": "",
        "a/acme/a.py": CODE,
    }
    configuration = (
        f'environments.ours.install = [{{mode = "{mode}", path = "a"}}, {{mode = "editable", path = "b"}}]\n'
    )
    write(root, files | project("b", {"acme/b.py": CODE}) | {"nslint.toml": configuration})
    commands = reproduction(root, "--env", "ours")

    assert f"editable_mode={mode}" in "".join(commands)
    assert shell.paste(commands) == "ModuleNotFoundError: No module named 'acme.b'"


def test_a_folder_that_a_declared_environment_puts_on_the_path(root, shell):
    configuration = '[environments.ours]\ninstall = [{mode = "path", path = "b"}]\npython-path = ["tools"]\n'
    write(root, project("b", {"acme/b.py": CODE}) | {"tools/acme/__init__.py": "", "nslint.toml": configuration})

    assert shell.paste(reproduction(root)) == "ModuleNotFoundError: No module named 'acme.b'"


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_source_roots_with_any_name(root, shell, name):
    name = name.replace("\\", "")  # in an inventory, that separates folders
    write(root, {f"{name}/acme/__init__.py": "", f"{name}/acme/a.py": CODE, "b/acme/b.py": CODE})
    inventory = {"distributions": [{"name": "a", "source_roots": [name]}, {"name": "b", "source_roots": ["b"]}]}
    write(root, {"inventory.json": json.dumps(inventory)})

    assert shell.paste(reproduction(root, "--inventory", "inventory.json")).endswith("No module named 'acme.b'")
    assert not (root / "injected").exists()


def test_folders_that_pip_or_the_shell_would_misread(root, shell):
    first = project("a; b[c] @ 'd' $(touch injected)", {"util.py": "A = 1\n" + CODE}, name="a")
    write(root, first | project('line\n##[x]"\x1b`touch injected`\n', {"util.py": "B = 2\n" + CODE}, name="b"))

    assert shell.paste(reproduction(root)).startswith("AssertionError: <module 'util'")
    assert not list(root.rglob("injected"))


def test_an_installed_environment_is_asked_as_it_is(root, shell):
    ours = Shell(root / "our folder", write(root, stray_repository()))
    assert ours.paste(["pip install -e ./a -e ./v0"]) is None
    commands = reproduction(root, "--venv", "our folder/venv")

    assert commands == ['"./our folder/venv/bin/python" -I -c "import acme.v0"']
    assert shell.paste(commands) == "ModuleNotFoundError: No module named 'acme.v0'"


def test_a_long_chain_of_dependencies_is_left_out(root, shell):
    files = stray_repository(0) | project("last", {"acme/last.py": CODE}, ["link0"])
    for number in range(20):
        files |= project(f"link{number}", {f"link{number}.py": CODE}, [f"link{number + 1}"])
    write(root, files)
    (finding,) = nslint_json(root, "check")["findings"]

    assert (finding["path"], len(finding["hidden"][0]["install"])) == (STRAY, 22)
    assert finding["reproduce"][0] == "pip install --no-deps -e ./a -e ./last"
    assert shell.paste(finding["reproduce"]) == "ModuleNotFoundError: No module named 'acme.last'"


@pytest.mark.parametrize(
    ("shipped", "failure"),
    [({}, "ModuleNotFoundError: No module named 'acme.b'"), ({"acme/b.py": "A = 1\n"}, "AssertionError: <module")],
)
def test_sdists_are_unpacked_for_an_editable_install(root, shell, shipped, failure):
    root.mkdir()
    write_tar(root / "a-1.0.tar.gz", project("a-1.0", {"acme/__init__.py": "", "acme/a.py": CODE} | shipped, name="a"))
    write_zip(root / "b-1.0.zip", project("b-1.0", {"acme/b.py": CODE}, name="b"))
    commands = reproduction(root, "a-1.0.tar.gz", "b-1.0.zip", "--select", "stray-init")

    assert shell.paste(commands).startswith(failure)
    (root / "unpacked/a-1.0.tar.gz/a-1.0/src/acme").rename(root / "elsewhere")
    assert shell.paste(commands[-1:]) is None
