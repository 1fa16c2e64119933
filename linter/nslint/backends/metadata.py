"""The `[project]` table, which every backend reads alike."""

from __future__ import annotations

import re
from collections.abc import Mapping

from nslint.backends.refusals import refusal
from nslint.files.toml import Table
from nslint.model.distribution import EntryPoint, Metadata
from nslint.model.names import normalise

_SCRIPT_GROUPS = {"scripts": "console_scripts", "gui-scripts": "gui_scripts"}
# One clause of a PEP 440 specifier set, as Python's own versions need it. `packaging` is slow to import.
_PYTHON_CLAUSE = re.compile(
    r"(?:[<>]=?|[=!]=|===)\d+(?:\.\d+)*(?:\.?(?:a|b|rc|dev|post)\d*)?"
    r"|~=\d+(?:\.\d+)+(?:\.?(?:a|b|rc|dev|post)\d*)?|[=!]=\d+(?:\.\d+)*\.\*"
)


def read_metadata(pyproject: Table, fallback_name: str | None = None) -> Metadata:
    """Read `[project]`. `fallback_name` is for backends that also take the name from a place of their own."""
    project = pyproject.table("project")
    name = project.string("name") or fallback_name
    if not name:
        raise refusal(project, "name", "is missing, so the project does not build", "give the project a name there")
    if not project:
        return Metadata(name)
    groups = {group: project.string_table(key) for key, group in _SCRIPT_GROUPS.items()}
    others = project.table("entry-points")
    groups.update((group, others.string_table(group)) for group in others)
    dynamic = project.strings("dynamic") or ()
    extras = project.table("optional-dependencies")
    return Metadata(
        name=name,
        version=project.string("version"),
        requires=tuple(project.strings("dependencies") or ()),
        requires_known="dependencies" not in dynamic,
        entry_points=entry_points(groups, pyproject.path),
        has_extras="optional-dependencies" in (*project, *dynamic),
        import_names=import_names(project.strings("import-names")),
        import_namespaces=import_names(project.strings("import-namespaces")),
        extras=read_extras(extras),
        extras_known="optional-dependencies" not in dynamic,
        classifiers=tuple(project.strings("classifiers") or ()),
        requires_python=python_specifiers(project.peek(str, "requires-python")),
    )


def python_specifiers(stated: object) -> str | None:
    """The Python versions that a project supports, without spaces. None unless they are a valid specifier set."""
    clauses = [clause for clause in "".join(stated.split()).split(",") if clause] if isinstance(stated, str) else []
    return ",".join(clauses) if clauses and all(map(_PYTHON_CLAUSE.fullmatch, clauses)) else None


def read_extras(table: Table) -> dict[str, tuple[str, ...]]:
    """Read the extras from a table that has a list of requirements for each."""
    return {normalise(name): tuple(table.strings(name) or ()) for name in table}


def entry_points(groups: Mapping[str, Mapping[str, str]], path: str) -> tuple[EntryPoint, ...]:
    """Return the entry points of a mapping from group to name to target."""
    return tuple(
        entry_point(group, name, target, path) for group, targets in groups.items() for name, target in targets.items()
    )


def entry_point(group: str, name: str, target: str, path: str) -> EntryPoint:
    """Return the entry point for a target of the form `module:attribute [extra]`."""
    reference, _, bracketed = target.partition("[")
    module, _, attribute = reference.partition(":")
    extras = tuple(map(normalise, bracketed.partition("]")[0].replace(",", " ").split()))
    return EntryPoint(group, name, module.strip(), path, attribute.strip(), extras)


def import_names(entries: list[str] | None) -> tuple[str, ...] | None:
    """PEP 794 entries, without their `; private`."""
    return None if entries is None else tuple(entry.partition(";")[0].strip() for entry in entries)
