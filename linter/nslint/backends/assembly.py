"""The last step of every reader: its findings become a Distribution."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from nslint.backends.project import Project
from nslint.model.distribution import Distribution, Doubt, Metadata, Selection
from nslint.model.installs import NO_FILES, Install, Mode, PathLine, PthFile, PthLine
from nslint.model.names import MODULE_SUFFIXES
from nslint.model.paths import ROOT, leaves_tree


def assemble(
    project: Project,
    backend: str,
    metadata: Metadata,
    *,
    files: Mapping[str, str],
    editable: Install | None,
    source_roots: Iterable[str],
    selection: Selection,
    doubts: Iterable[Doubt] = (),
    has_wheel: bool = True,
) -> Distribution:
    """`editable` is None where the backend builds the wheel but refuses an editable install."""
    installs: dict[Mode, Install] = {"wheel": Install(files)} if has_wheel else {}
    if editable is not None:
        installs["editable"] = editable
    return Distribution(
        project.folder,
        backend,
        project.pyproject.path,
        metadata,
        files,
        installs,
        _in_tree(source_roots),
        selection,
        tuple(doubts),
    )


def path_lines(folders: Iterable[str]) -> tuple[PathLine, ...]:
    return tuple(map(PathLine, _in_tree(folders)))


def editable_install(pth_name: str, lines: tuple[PthLine, ...], copies: Mapping[str, str] = NO_FILES) -> Install:
    """One `.pth` file, and the files that go into site-packages even in an editable install."""
    return Install(copies, (PthFile(pth_name, lines),) if lines else ())


def modules_among(paths: Iterable[str]) -> frozenset[str]:
    return frozenset(path for path in paths if path.endswith(MODULE_SUFFIXES))


def natural_roots(files: Mapping[str, str]) -> list[str]:
    """The folders in which modules stand under the very path that they have in the wheel."""
    modules = ((path, f"/{source}") for path, source in files.items() if path.endswith(".py"))
    return [source[1 : -len(path) - 1] or ROOT for path, source in modules if source.endswith(f"/{path}")]


def _in_tree(folders: Iterable[str]) -> tuple[str, ...]:
    return tuple(folder for folder in dict.fromkeys(folders) if not leaves_tree(folder))
