"""The pip commands that carry out a plan."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nslint.files.tree import Tree
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.installs import Install, Mode
from nslint.model.names import lineage
from nslint.model.paths import ROOT, basename, join, parent, relative
from nslint.reports.reproduce.shell import quote_path

Planned = Sequence[tuple[Mode, Distribution]]

# pip reads `;`, `[`, `@` and more as parts of a requirement, however the shell quotes them, and trims spaces.
_PLAIN_PATH = re.compile(r"[\w./+ -]*[\w.]")


def install_commands(pip: str, planned: Planned, module: str, tree: Tree) -> Iterator[str]:
    """Without dependencies: the plan has all the siblings, and none may come from an index or be refused for a pin."""
    installable = []
    for mode, member in planned:
        if mode != "wheel" and is_archive(member):  # pip installs only a folder editable
            tool = "zipfile" if member.path.lower().endswith(".zip") else "tarfile"
            yield f"python -m {tool} -e {quote_path(member.path)} {quote_path(unpacked(member, member.path))}"
            project_file = unpacked(member, member.project_file)
            member = replace(member, path=parent(project_file), project_file=project_file)
        installable.append((mode, member))
    for batch in _batches(installable, module, tree):
        mode, member = batch[0]
        command = f"{pip} --no-deps{_options(mode, member)}"
        if _is_plain(member):
            yield " ".join((command, *(_argument(mode, each.path) for mode, each in batch)))
        else:
            folder, rest = (parent(member.path), basename(member.path)) if is_archive(member) else (member.path, ROOT)
            yield f"(cd {quote_path(folder + '/')} && {command} {_argument(mode, rest)})"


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


def _batches(planned: Planned, module: str, tree: Tree) -> list[list[tuple[Mode, Distribution]]]:
    """Within one command pip picks the order, so an install that must overwrite another's file starts a new one."""
    on_the_way = [name.replace(".", "/") + end for name in lineage(module) for end in (".py", "/__init__.py")]
    batches: list[list[tuple[Mode, Distribution]]] = []
    written: dict[str, object] = {}
    previous = None
    for mode, member in planned:
        install = member.install(mode) or Install()
        writes: dict[str, object] = {pth.name: pth.lines for pth in install.pth_files}
        writes |= {file: content(tree, install.files[file]) for file in on_the_way if file in install.files}
        kind = _options(mode, member) if _is_plain(member) else member.path
        if kind != previous or any(written.get(file, new) != new for file, new in writes.items()):
            batches.append([])
            written = {}
        batches[-1].append((mode, member))
        written |= writes
        previous = kind
    return batches


def _is_plain(member: Distribution) -> bool:
    return bool(_PLAIN_PATH.fullmatch(member.path)) and (is_archive(member) or not member.path.endswith(".whl"))


def _options(mode: Mode, member: Distribution) -> str:
    special = mode in ("compat", "strict") and mode in member.installs
    return f" --config-settings editable_mode={mode}" if special else ""


def _argument(mode: Mode, path: str) -> str:
    return ("" if mode == "wheel" else "-e ") + quote_path(path)
