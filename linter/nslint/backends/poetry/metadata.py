"""Poetry's metadata: `[project]` where it speaks, and `[tool.poetry]` for the rest."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.backends.metadata import entry_points, python_specifiers, read_metadata
from nslint.backends.poetry.constraints import (
    choice_marker,
    dependency_choices,
    in_standard_spelling,
    python_range,
    specifier,
)
from nslint.files.toml import Table
from nslint.model.distribution import EntryPoint, Metadata
from nslint.model.names import normalise, required_name


def read_poetry_metadata(pyproject: Table, poetry: Table) -> Metadata:
    standard = read_metadata(pyproject, poetry.string("name"))
    project = pyproject.table("project")
    has_only_extras = bool(project.table("optional-dependencies")) and not project.strings("dynamic")
    python = poetry.peek(str, "dependencies", "python") or poetry.peek(str, "dependencies", "python", "version")
    requires = tuple(map(_as_poetry_reads, standard.requires))
    return standard._replace(
        version=standard.version or poetry.string("version"),
        requires=requires or (() if has_only_extras else tuple(_requirements(poetry.table("dependencies")))),
        requires_known=True,  # to Poetry, `dynamic` means that they stand in [tool.poetry]
        entry_points=standard.entry_points + _entry_points(project, poetry),
        has_extras=standard.has_extras or "extras" in poetry,
        extras=standard.extras or _extras(poetry),
        extras_known=True,
        classifiers=(*standard.classifiers, *(poetry.strings("classifiers") or ())),
        requires_python=standard.requires_python or python_specifiers(python_range(python or "")),
    )


def _as_poetry_reads(requirement: str) -> str:
    bounds, semicolon, marker = requirement.partition(" #")[0].partition(";")
    return requirement if "@" in bounds else in_standard_spelling(bounds) + semicolon + marker


def _extras(poetry: Table) -> dict[str, tuple[str, ...]]:
    """`[tool.poetry.extras]` lists names, which stand for the optional entries of `[tool.poetry.dependencies]`."""
    table = poetry.table("extras")
    optional = list(_requirements(poetry.table("dependencies"), optional=True)) if table else []
    extras = {}
    for extra in table:
        names = set(map(required_name, table.strings(extra) or ()))
        extras[normalise(extra)] = tuple(text for text in optional if required_name(text) in names)
    return extras


def _entry_points(project: Table, poetry: Table) -> tuple[EntryPoint, ...]:
    groups = {}
    if "scripts" in poetry and not project.table("scripts"):
        groups["console_scripts"] = dict(_console_scripts(poetry.table("scripts")))
    if "plugins" in poetry and not project.table("entry-points"):
        plugins = poetry.table("plugins")
        for group in plugins:
            groups[group] = groups.get(group, {}) | plugins.string_table(group)
    return entry_points(groups, poetry.path)


def _console_scripts(scripts: Table) -> Iterator[tuple[str, str]]:
    for name, value in scripts.values.items():
        if isinstance(value, str):
            yield name, value
            continue
        script = scripts.table(name)
        target = script.string("reference") if script.string("type") == "console" else script.string("callable")
        if target:
            extras = script.strings("extras")
            yield name, f"{target} [{','.join(extras)}]" if extras else target


def _requirements(dependencies: Table, *, optional: bool = False) -> Iterator[str]:
    """Yield the requirements that every install brings, or with `optional` those that are marked so."""
    for name, value in dependencies.values.items():
        if name.lower() == "python":
            continue
        if isinstance(value, str):
            if not optional:
                yield name + specifier(value)
        elif isinstance(value, (dict, list)):
            for choice in dependency_choices(dependencies, name):
                if choice.boolean("optional") == optional:
                    yield _requirement(name, choice)
        else:
            raise dependencies.error(name, "must be a string, a table or a list of tables")


def _requirement(name: str, choice: Table) -> str:
    """Spell a requirement. A path, git or URL dependency keeps its bare name, which ties it to a sibling."""
    extras = ",".join(choice.strings("extras") or ())
    condition = choice_marker(choice)
    requirement = name + (f"[{extras}]" if extras else "") + specifier(choice.string("version") or "*")
    return f"{requirement}; {condition}" if condition else requirement
