"""The options that several commands share, and the Target that they describe."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from pathlib import Path

from nslint.api.find_root import enclosing_repository
from nslint.api.paths import archives_at
from nslint.api.target import Inventory, Target
from nslint.files.disk import read_file, too_large
from nslint.files.tree import decoded
from nslint.model.errors import NslintError
from nslint.model.limits import MAX_LIST_BYTES
from nslint.reports.escaping import printable

# The options that stand for a key of the configuration.
_CONFIGURING = (
    "select",
    "extend-select",
    "ignore",
    "strict",
    "releases",
    "baseline",
    "only",
    "include",
    "exclude",
    "target-python",
)


def add_paths(parser: ArgumentParser, *, from_any_folder: bool = False) -> None:
    sources = "folders or files of a repository" if from_any_folder else "the repository's root"
    help = f"{sources} (default: here), or wheels and sdists, or a folder of those"
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help=help)
    if from_any_folder:
        help = "take the folder for the whole repository: look for no siblings and no configuration above it"
        parser.add_argument("--isolated", action="store_true", help=help)


def add_root(parser: ArgumentParser) -> None:
    help = "the repository's root (default: here)"
    parser.add_argument("--root", dest="paths", nargs=1, default=[], type=Path, metavar="PATH", help=help)


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading").add_argument
    add("--config", type=Path, metavar="FILE", help="read the configuration from this file")
    add(
        "--include",
        action="append",
        metavar="PATTERN",
        help="check these project folders, though they look like samples",
    )
    add("--exclude", action="append", metavar="PATTERN", help="do not check these project folders")
    add("--target-python", metavar="3.X", help="the Python version to simulate (default: this one)")
    add("--no-git", action="store_true", help="walk the folders instead of asking git for the files")
    add("--debug", action="store_true", help="log how the root, settings, backends and projects were chosen")


def add_inputs(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("other inputs").add_argument
    add("--staged", action="store_true", help="look at what is staged in git, not at the working tree")
    add("--env", metavar="NAME", help="only the install that this declared environment makes")
    add(
        "--venv",
        dest="venvs",
        action="append",
        type=Path,
        metavar="PATH",
        help="an installed environment, in place of a repository: a venv, an interpreter, a prefix or a folder of "
        "packages; repeat it to stack several",
    )
    add(
        "--with", dest="archives", action="extend", nargs="+", type=Path, metavar="ARCHIVE", help="add wheels or sdists"
    )
    add("--inventory", metavar="FILE", help="take the distributions from this JSON file; - for standard input")


def add_selection(parser: ArgumentParser, *, with_strict: bool = True) -> None:
    add = parser.add_argument_group("findings").add_argument
    add("--select", action="append", metavar="RULE", help="run only these rules")
    add("--extend-select", action="append", metavar="RULE", help="run these rules too")
    add("--ignore", action="append", metavar="RULE", help="do not run these rules")
    add("--only", action="append", metavar="PATTERN", help="report only on these distributions; ! excludes")
    add("--baseline", metavar="FILE", help="leave out the findings that this file holds")
    add_releases(parser, "also check the siblings' releases that the requirements allow, read from git")
    if with_strict:
        add("--strict", action="store_true", default=None, help="exit with status 1 on warnings too")
        add("--no-strict", dest="strict", action="store_false", help="do not, whatever the configuration says")


def add_releases(parser: ArgumentParser, help: str) -> None:
    parser.add_argument("--releases", action=BooleanOptionalAction, help=help)


def add_output(parser: ArgumentParser, formats: Sequence[str] = ("text", "json"), default: str | None = "text") -> None:
    add = parser.add_argument_group("output").add_argument
    add("--format", choices=formats, default=default, metavar="FORMAT", help=", ".join(formats))
    add("-o", "--output", type=Path, metavar="FILE", help="write to this file")
    add("-v", "--verbose", action="store_true", help="abbreviate nothing")
    add("--color", choices=("auto", "always", "never"), default="auto", metavar="WHEN", help="auto, always or never")


def target_of(options: Namespace, **flags: object) -> Target:
    """`flags` are further keys of the configuration."""
    given = vars(options)
    flags |= {key: given.get(key.replace("-", "_")) for key in _CONFIGURING}
    if "isolated" in given:
        # The paths of an inventory start at the checked folder.
        isolated = options.isolated or given.get("inventory") is not None
        target = Target.around(options.paths, isolated=isolated, config_file=options.config)
    else:
        target = Target.at(options.paths)
    venvs = given.get("venvs") or []
    is_here_the_root = target.root == Path() and not target.reported
    if is_here_the_root and set(options.paths) <= {Path()} and not (venvs or given.get("isolated")):
        _point_to_the_root()
    target = target.in_environments(venvs)
    return target._replace(
        archives=(*target.archives, *archives_at(given.get("archives") or ())),
        inventory=None if given.get("inventory") is None else _inventory(options.inventory),
        env=given.get("env"),
        staged=given.get("staged", False),
        use_git=not options.no_git,
        config_file=options.config,
        flags={key: value for key, value in flags.items() if value is not None},
    )


def _point_to_the_root() -> None:
    """A command that takes the working directory for the root must not seem to have looked at the siblings."""
    root, _, is_marked = enclosing_repository(Path())
    if is_marked and root != Path().resolve():
        above = printable(os.path.relpath(root))
        print(f"note: Only this folder is read. For the whole repository, run this in {above}.", file=sys.stderr)


def _inventory(file: str) -> Inventory:
    source = "<stdin>" if file == "-" else Path(file).as_posix()
    if file == "-" and sys.stdin is None:
        raise NslintError("--inventory - reads standard input, which is closed")
    data = sys.stdin.buffer.read(MAX_LIST_BYTES + 1) if file == "-" else read_file(file, source, MAX_LIST_BYTES)
    if len(data) > MAX_LIST_BYTES:
        raise too_large(source, MAX_LIST_BYTES)
    return Inventory(source, decoded(data, source))
