"""The pip commands that carry out a plan."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.installs import Install, Mode
from nslint.model.names import lineage
from nslint.model.paths import ROOT, basename, join, parent, relative
from nslint.model.viewpoint import Viewpoint
from nslint.reports.reproduce.shell import quote, quote_path

Planned = Sequence[tuple[Mode, Distribution]]

# pip reads `;`, `[`, `@` and more as parts of a requirement, however the shell quotes them, and trims spaces.
_PLAIN_PATH = re.compile(r"[\w./+ -]*[\w.]")


class PipCommands:
    """Writes commands for the folder that the user stands in."""

    def __init__(self, tree: Tree, viewpoint: Viewpoint, interpreter: str | None = None) -> None:
        self._tree = tree
        self._viewpoint = viewpoint
        self.command = f"pip --python {interpreter} install" if interpreter else "pip install"

    def place(self, tree_path: str) -> str:
        return quote_path(self._viewpoint.path(tree_path))

    def is_folder(self, member: Distribution) -> bool:
        return not is_archive(member) and not (member.is_installed and "wheel" in member.installs)

    def install(self, planned: Planned, arguments: Mapping[str, str], *, with_dependencies: bool) -> str:
        """One command. `arguments` has, by folder, what to give pip in place of a distribution's own path."""
        words = [arguments.get(member.path) or self.argument(mode, member) for mode, member in planned]
        return " ".join((self.command, *([] if with_dependencies else ["--no-deps"]), *words))

    def install_in_order(self, planned: Planned, module: str) -> Iterator[str]:
        """Without dependencies: the plan has all the siblings, and none may come from an index or be refused."""
        installable = []
        for mode, member in planned:
            if mode != "wheel" and is_archive(member):  # pip installs only a folder editable
                tool = "zipfile" if member.path.lower().endswith(".zip") else "tarfile"
                yield f"python -m {tool} -e {self.place(member.path)} {self.place(unpacked(member, member.path))}"
                project_file = unpacked(member, member.project_file)
                member = replace(member, path=parent(project_file), project_file=project_file)
            installable.append((mode, member))
        for batch in self._batches(installable, module):
            mode, member = batch[0]
            command = f"{self.command} --no-deps{_options(mode, member)}"
            if self._is_plain(member):
                yield " ".join((command, *(self.argument(*install) for install in batch)))
            else:
                path = self._viewpoint.path(member.path)
                folder, rest = (parent(path), basename(path)) if is_archive(member) else (path, ROOT)
                yield f"(cd {quote_path(folder + '/')} && {command} {_flag(mode)}{quote_path(rest)})"

    def _batches(self, planned: Planned, module: str) -> list[list[tuple[Mode, Distribution]]]:
        """Within one command pip picks the order, so an install that must overwrite a file starts a new one."""
        on_the_way = [name.replace(".", "/") + end for name in lineage(module) for end in (".py", "/__init__.py")]
        batches: list[list[tuple[Mode, Distribution]]] = []
        written: dict[str, object] = {}
        previous = None
        for mode, member in planned:
            install = member.install(mode) or Install()
            writes: dict[str, object] = {pth.name: pth.lines for pth in install.pth_files}
            writes |= {file: content(self._tree, install.files[file]) for file in on_the_way if file in install.files}
            kind = _options(mode, member) if self._is_plain(member) else member.path
            if kind != previous or any(written.get(file, new) != new for file, new in writes.items()):
                batches.append([])
                written = {}
            batches[-1].append((mode, member))
            written |= writes
            previous = kind
        return batches

    def _is_plain(self, member: Distribution) -> bool:
        path = self._viewpoint.path(member.path)
        return bool(_PLAIN_PATH.fullmatch(path)) and (is_archive(member) or not path.endswith(".whl"))

    def argument(self, mode: Mode, member: Distribution) -> str:
        if member.is_installed and not self.is_folder(member):
            return quote(f"{member.name}=={member.metadata.version}" if member.metadata.version else member.name)
        if self._is_plain(member):
            return _flag(mode) + self.place(member.path)
        as_url = "import pathlib, sys; print(pathlib.Path(sys.argv[1]).resolve().as_uri())"
        return f'{_flag(mode)}"$(python -I -c {quote(as_url)} {self.place(member.path)})"'


def is_archive(member: Distribution) -> bool:
    """A project file stands directly in its folder; an archive holds it one folder down."""
    return member.path.lower().endswith((".whl", ".gz", ".tgz", ".zip")) and parent(member.project_file) != member.path


def unpacked(archive: Distribution, path: str) -> str:
    """Where a path in an sdist lies once the commands have unpacked it."""
    return join("unpacked", basename(archive.path), relative(path, archive.path))


def content(tree: Tree, path: str) -> bytes | None:
    """None for a file that only a build makes."""
    try:
        return tree.read(path)
    except FileError:
        return None


def _options(mode: Mode, member: Distribution) -> str:
    return f" --config-settings editable_mode={mode}" if member.effective_mode(mode) in ("compat", "strict") else ""


def _flag(mode: Mode) -> str:
    return "" if mode == "wheel" else "-e "
