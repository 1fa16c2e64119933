"""Shapes of settings that several backends share."""

from __future__ import annotations

from nslint.backends.project import Project
from nslint.files.toml import Table, toml_literal
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError
from nslint.model.names import module_name
from nslint.model.paths import basename, join, leaves_tree


def stating_hint(folder: str) -> str:
    """Return the advice that settles any doubt about a project: to state its packages in the configuration."""
    table = f"[tool.nslint.distributions.{toml_literal(folder)}]"
    return f"tell nslint what the wheel holds: list its import names as `packages` under {table}"


def doubt_at(project: Project, table: Table, key: str, reason: str) -> Doubt:
    """A doubt that reads `<dotted key> <reason>`."""
    return Doubt(table.path, table.line(key), f"{table.dotted(key)} {reason}", stating_hint(project.folder))


def no_reader_for(backend: str, table: Table) -> FileError:
    """The error for a table whose `build-backend` names one that nslint cannot predict."""
    error = table.error("build-backend", f"is {backend!r}, a backend that nslint has no reader for")
    error.helper = backend
    return error


def one_or_more_strings(table: Table, key: str) -> list[str] | None:
    value = table.values.get(key)
    if isinstance(value, str):
        return [value]
    if value is not None and not isinstance(value, list):
        raise table.error(key, "must be a string or a list of strings")
    return table.strings(key)


def strings_or_tables(table: Table, key: str) -> tuple[list[str], list[Table]]:
    """Split a list that may mix strings and tables into the two kinds."""
    items = table.values.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, (str, dict)) for item in items):
        raise table.error(key, "must be a list of strings or tables")
    return [item for item in items if isinstance(item, str)], table.tables_among(key)


def could_hold_modules(target: str) -> bool:
    """Whether a path in the wheel is a module's, or could be a package's: not `logo.png`, `web-ui` or `LICENSE`."""
    path = join(target)
    return not basename(path).isupper() and bool(module_name(path) or module_name(join(path, "module.py")))


def path_in_tree(project: Project, table: Table, key: str, *parts: str) -> str:
    """The tree path of what a setting names."""
    path = project.path(*parts)
    if leaves_tree(path):
        complaint = f"points to {'/'.join(filter(None, parts))}, outside the folder that is being checked"
        raise table.error(key, complaint, "run nslint on a folder that holds both")
    return path
