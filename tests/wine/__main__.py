"""Run the tests under Windows Python, on Linux with Wine: `python -m tests.wine [ARGUMENTS OF PYTEST]`.

It needs `wine` and `micromamba` on PATH. The first run installs Python and the test extra for Windows into
NSLINT_WINE_FOLDER (default: ~/.cache/nslint-wine), and later runs use them again.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

PYTHON_VERSION = "3.11"  # 3.12 needs WMI and CopyFile2, which Wine 8 lacks

ROOT = Path(__file__).parents[2]
FOLDER = Path(os.environ.get("NSLINT_WINE_FOLDER") or "~/.cache/nslint-wine").expanduser().absolute()
BASE_PYTHON = FOLDER / "python"
WHEELS = FOLDER / "wheels"
VENV = FOLDER / "venv"
PYTHON = VENV / "Scripts/python.exe"
# The tests run in a copy, because in a git checkout nslint asks for git.exe.
COPY = FOLDER / "nslint"


def run(*command, **options):
    return subprocess.run([str(word) for word in command], check=True, **options)


def wine_environment():
    # pip's settings name files of the host, and pip for Windows installs from WHEELS alone.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "UV_"))}
    return environment | {
        "WINEPREFIX": str(FOLDER / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=d",  # each would open a dialogue
        "LANG": "C.UTF-8",
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": "file:///Z:" + WHEELS.as_uri().removeprefix("file://"),
    }


def wine(*command):
    # Through pipes, because Windows Python does not start under Wine if one of its streams is a file.
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *map(str, command)], env=wine_environment(), cwd=COPY, **streams) as process:
        process.stdin.close()
        while output := process.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.buffer.flush()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)


def copy_project():
    shutil.rmtree(COPY, ignore_errors=True)
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT, capture_output=True)
    for name in os.fsdecode(listed.stdout).split("\0"):
        if (ROOT / name).is_file():
            (COPY / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, COPY / name)


def start_wine():
    # Wine's services outlive the command that starts them, and would hold its pipes open.
    detached = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    run("wine", "winecfg", "-v", "win10", env=wine_environment(), **detached)


def install_python():
    platform = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", "--yes", "--quiet", "--prefix", BASE_PYTHON, *platform, f"python={PYTHON_VERSION}")
    # micromamba lays pure packages out for the host, and Wine cannot tell that `lib` from Python's `Lib`.
    for leftover in ("lib", "bin"):
        shutil.rmtree(BASE_PYTHON / leftover, ignore_errors=True)
    wine(BASE_PYTHON / "python.exe", "-m", "venv", VENV)


def install_test_extra():
    # uv resolves, because `pip download --platform` judges environment markers by the host.
    pins = FOLDER / "requirements.txt"
    target = ["--python-version", PYTHON_VERSION, "--only-binary", ":all:", "--quiet"]
    resolve = [find_uv_bin(), "pip", "compile", ROOT / "pyproject.toml", "--extra", "test", "--upgrade"]
    run(*resolve, "--python-platform", "windows", *target, "--output-file", pins)
    download = [sys.executable, "-m", "pip", "download", "--no-deps", "--requirement", pins, "--dest", WHEELS]
    run(*download, "--platform", "win_amd64", *target)
    wine(PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", "--editable", ".[test]")


def remove_uv_unless_it_starts():
    """Without uv.exe, `verify` installs with pip, and the tests that need uv are skipped."""
    program = VENV / "Scripts/uv.exe"
    try:
        wine(program, "--version")
    except subprocess.CalledProcessError:
        program.unlink(missing_ok=True)


def prepare():
    copy_project()
    start_wine()
    if not PYTHON.exists():
        install_python()
    installed_for = FOLDER / "installed-for.toml"
    if not installed_for.exists() or installed_for.read_bytes() != (COPY / "pyproject.toml").read_bytes():
        install_test_extra()
        remove_uv_unless_it_starts()
        shutil.copyfile(COPY / "pyproject.toml", installed_for)


def main():
    if missing := [program for program in ("wine", "micromamba") if not shutil.which(program)]:
        sys.exit(f"This needs {' and '.join(missing)} on PATH.")
    try:
        prepare()
    except subprocess.CalledProcessError as error:
        sys.exit(f"Windows Python could not be set up in {FOLDER}: {error}")
    try:
        wine(PYTHON, "-m", "pytest", "-p", "tests.wine.missing_programs", *sys.argv[1:])
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)


if __name__ == "__main__":
    main()
