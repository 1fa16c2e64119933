"""The `[project]` table, which every backend reads alike."""

from __future__ import annotations

from collections.abc import Mapping

from nslint.files.toml import Table
from nslint.model.distribution import EntryPoint, Metadata

_SCRIPT_GROUPS = {"scripts": "console_scripts", "gui-scripts": "gui_scripts"}


def read_metadata(pyproject: Table, fallback_name: str | None = None) -> Metadata:
    """`fallback_name` is for backends that also take the name from a table or a file of their own."""
    project = pyproject.table("project")
    name = project.string("name") or fallback_name
    if not name:
        raise project.error("name", "is missing, so the project does not build")
    if not project:
        return Metadata(name)
    groups = {group: project.string_table(key) for key, group in _SCRIPT_GROUPS.items()}
    others = project.table("entry-points")
    groups.update((group, others.string_table(group)) for group in others)
    return Metadata(
        name=name,
        version=project.string("version"),
        requires=tuple(project.strings("dependencies") or ()),
        requires_known="dependencies" not in (project.strings("dynamic") or ()),
        entry_points=entry_points(groups, pyproject.path),
        has_extras="optional-dependencies" in (*project, *(project.strings("dynamic") or ())),
        import_names=import_names(project.strings("import-names")),
        import_namespaces=import_names(project.strings("import-namespaces")),
    )


def entry_points(groups: Mapping[str, Mapping[str, str]], path: str) -> tuple[EntryPoint, ...]:
    """From group -> name -> target."""
    return tuple(
        entry_point(group, name, target, path) for group, targets in groups.items() for name, target in targets.items()
    )


def entry_point(group: str, name: str, target: str, path: str) -> EntryPoint:
    """From a target of the form `module:attribute [extra]`."""
    return EntryPoint(group, name, target.partition(":")[0].partition("[")[0].strip(), path)


def import_names(entries: list[str] | None) -> tuple[str, ...] | None:
    """PEP 794 entries, without their `; private`."""
    return None if entries is None else tuple(entry.partition(";")[0].strip() for entry in entries)
