"""Command lines that add to one environment, and take nothing out of it."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Callable
from itertools import count

from nslint.installed.conda import CondaPackage
from nslint.installed.find_python import find_program
from nslint.installed.shell import Shell
from nslint.model.paths import ROOT, join, leaves_tree


def command_line(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def argument(path: str) -> str:
    """Spell a path for a command line. With `./` before it, no installer takes it for an option or a name."""
    return path if path == ROOT or leaves_tree(path) else f"./{path}"


def option(flag: str, value: str | None) -> list[str]:
    """Return a flag with its value, or nothing where there is no value."""
    return [flag, value] if value else []


def program(path: str) -> str:
    """Spell a program's path for a command line. cmd.exe takes a slash in it for the start of an option."""
    return argument(path).replace("/", os.sep)


class InstallCommands:
    def __init__(self, shell: Shell, index_options: Callable[[], list[str]]) -> None:
        self._shell = shell
        self._index_options = index_options

    @property
    def python(self) -> str:
        """The environment's interpreter."""
        shell, layout = self._shell, self._shell.layout
        if shell.choice.program:
            return shell.choice.program
        versioned = "bin/python{}.{}".format(*shell.stack.release)
        names = ["Scripts/python.exe", "python.exe"] if layout.is_windows else ["bin/python", versioned]
        paths = [join(layout.folder, name) for name in (names if layout.kind == "venv" else reversed(names))]
        path = next(filter(shell.tree.is_file, paths), None)
        on_path = self._find("python")
        return "python" if path is None or (on_path and shell.tree.path(on_path) == path) else program(path)

    @property
    def is_uv(self) -> bool:
        """Whether `install` gives a command of uv."""
        layout = self._shell.layout
        is_preferred = layout.made_by_uv or layout.kind == "packages" or not (self._has_pip or self._find("pip"))
        return is_preferred and not self._is_externally_managed and self._find("uv") is not None

    def install(self, *requests: list[str], again: str | None = None, site: str | None = None) -> str:
        """Return one command line that runs a `pip install` with the arguments of each request.

        `again` names a distribution to install though it seems to be there, and `site` is the folder that holds it.
        """
        shell = self._shell
        requests = tuple([*self._index_options(), *words] for words in requests)
        if target := self._plain_folder(site):
            return " && ".join(self._into_folder(target, words, again) for words in requests)
        preparation: list[str] = []
        if self.is_uv:
            # Never `uv sync`. Even with --inexact and --python, it deletes an environment that it finds unfit, as
            # after a patch release of Python.
            start = ["uv", "pip", "install", "--python", argument(shell.layout.folder)]
            start += option("--reinstall-package", again)
        else:
            preparation, pip = self._pip()
            start = [*pip, "install", *(["--force-reinstall"] if again else [])]
        return " && ".join([*preparation, *(command_line(*start, *words) for words in requests)])

    def _plain_folder(self, site: str | None) -> str | None:
        """Return the folder of packages to install into, where that has no Python of its own."""
        shell = self._shell
        if any(folder.path == site and not folder.reads_pth_files for folder in shell.stack.sites):
            return site
        return shell.layout.sites[0].path if shell.layout.kind == "packages" else None

    def by_conda(self, package: CondaPackage, versions: str | None = None) -> str | None:
        """Reinstall a package, or with `versions` replace it. None where pixi keeps the environment."""
        if self._shell.tree.is_file(join(package.prefix, "conda-meta/pixi")):
            return None if versions else command_line("pixi", "reinstall", package.name)
        variables = self._shell.invocation.variables
        # Activation leaves `micromamba` as a function of the shell, and its file may be off PATH.
        fallback = "micromamba" if "micromamba" in variables.get("MAMBA_EXE", "") else "conda"
        tool = next(filter(self._find, ("conda", "mamba", "micromamba")), fallback)
        options = ["--yes", "--prefix", argument(package.prefix), *option("--channel", package.channel)]
        if versions:
            return command_line(tool, "install", *options, package.name + versions)
        exact = f"{package.name}={package.version}={package.build}"
        return command_line(tool, "install", *options, "--force-reinstall", "--no-deps", exact)

    def _pip(self) -> tuple[list[str], list[str]]:
        """The commands that must come first, and the words that start pip."""
        if self._is_externally_managed:
            folder = self._unused_name(".venv")
            make = command_line(self.python, "-m", "venv", "--system-site-packages", folder)
            return [make, f". {folder}/bin/activate"], ["pip"]
        if self._has_pip:
            return [], [self.python, "-m", "pip"]
        if self._find("pip"):
            return [], ["pip", "--python", self.python]
        return [command_line(self.python, "-m", "ensurepip")], [self.python, "-m", "pip"]

    def _into_folder(self, folder: str, words: list[str], again: str | None) -> str:
        """Return the command that adds to a plain folder of packages.

        pip leaves a top-level folder of its --target as it is, or with --upgrade deletes all portions in it. So it
        installs into a new folder, which is then merged.
        """
        words = [word for word in words if word != "-e"]
        release = self._shell.layout.release
        if self._find("uv"):
            options = ["--python-version", "{}.{}".format(*release)] if release else []
            options += option("--reinstall-package", again)
            return command_line("uv", "pip", "install", "--target", argument(folder), *options, *words)
        beside = argument(self._unused_name("new-packages"))
        merge = "import shutil, sys; shutil.copytree(*sys.argv[1:], dirs_exist_ok=True); shutil.rmtree(sys.argv[1])"
        # With its dependencies, other versions would be copied over those that are there.
        install = command_line("pip", "install", "--target", beside, *dict.fromkeys(["--no-deps", *words]))
        python = self.python if self.python != "python" or self._find("python") else "python3"
        return f"{install} && {command_line(python, '-c', merge, beside, argument(folder))}"

    def _unused_name(self, name: str) -> str:
        names = (f"{name}{number if number > 1 else ''}" for number in count(1))
        return next(name for name in names if not os.path.lexists(name))

    def _find(self, name: str) -> str | None:
        return find_program(name, self._shell.invocation.variables)

    @property
    def _has_pip(self) -> bool:
        return self._shell.python.import_module("pip").result == "package"

    @property
    def _is_externally_managed(self) -> bool:
        folders = self._shell.standard_library.folders if self._shell.layout.kind == "installation" else []
        return any(self._shell.tree.is_file(f"{folder}/EXTERNALLY-MANAGED") for folder in folders)
