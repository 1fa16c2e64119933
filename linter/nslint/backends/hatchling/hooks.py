"""Build hooks: what the well-known ones add, and a doubt for any other that could change the wheel's modules."""

from typing import NamedTuple

from nslint.backends.hatchling.layout import tidy
from nslint.backends.hatchling.options import HatchlingOptions
from nslint.backends.project import Project
from nslint.backends.refusals import refusal
from nslint.backends.settings import doubt_at, path_in_tree
from nslint.backends.versioningit import written_by_versioningit
from nslint.files.toml import Table
from nslint.model.distribution import Doubt

_VERSION_FILE_KEYS = {"vcs": "version-file", "version": "path"}
# These add data or start-up code, rewrite a file, or compile the modules that ship anyway.
_HARMLESS = frozenset({"autorun", "cython", "gettext", "jupyter-builder", "mypyc", "versioningit-onbuild"})


class Hooks(NamedTuple):
    may_make_files: bool  # besides those that are known: a hook other than for the version is enabled
    generated: list[str]  # written into the project, and taken whatever is excluded
    versions: list[str]  # written into the project by the version's source, and selected like any other file
    copies: dict[str, str]  # path in the wheel -> source file
    editable_copies: dict[str, str]
    doubts: list[Doubt]
    may_add_requirements: bool = False

    @property
    def written(self) -> list[str]:
        return self.generated + self.versions


def read_hooks(project: Project, options: HatchlingOptions) -> Hooks:
    tables = options.build.table("hooks"), options.target.table("hooks")
    homes = {name: table for table in tables for name in table}
    enabled = {name: home for name, home in homes.items() if home.table(name).boolean("enable-by-default", True)}
    versions, doubts = written_by_versioningit(project) if options.version_source == "versioningit" else ([], [])
    hooks = Hooks(bool(enabled.keys() - _VERSION_FILE_KEYS), [], [*map(tidy, versions)], {}, {}, doubts)
    for name, home in enabled.items():
        table = home.table(name)
        if name in _VERSION_FILE_KEYS:
            key = _VERSION_FILE_KEYS[name]
            if not (path := table.string(key)):
                raise refusal(table, key, "is missing, so hatchling does not build", "name the file to write there")
            hooks.generated.append(tidy(path))
        elif name == "polylith-bricks":
            _add_bricks(project, options, table, hooks)
        elif name == "custom":
            from nslint.backends.scripts import read_script

            script = path_in_tree(project, table, "path", table.string("path") or "hatch_build.py")
            reading = read_script(project, script)
            hooks.doubts.extend(reading.doubts)
            hooks = hooks._replace(may_add_requirements=reading.may_add_requirements)
        elif name not in _HARMLESS and not _is_harmless_sibling(project, name):
            doubt = doubt_at(project, home, name, "is a build hook that can change the wheel's modules")
            hooks.doubts.append(doubt._replace(helper=name))
    return hooks


def _is_harmless_sibling(project: Project, name: str) -> bool:
    from nslint.backends.hatchling.plugins import is_harmless_plugin

    return is_harmless_plugin(project, name)


def _add_bricks(project: Project, options: HatchlingOptions, table: Table, hooks: Hooks) -> None:
    from nslint.backends.polylith import brick_files, read_bricks, top_namespace

    bricks = read_bricks(project)
    top = top_namespace(project) or table.string("top-namespace")
    excludes = options.target.strings("exclude") or ()
    linked = tuple(options.build.strings("dev-mode-dirs") or ())
    unlinked = {source: target for source, target in bricks.items() if not source.startswith(linked)}
    hooks.copies.update(brick_files(project, bricks, top, excludes))
    hooks.editable_copies.update(brick_files(project, unlinked, top, excludes))
