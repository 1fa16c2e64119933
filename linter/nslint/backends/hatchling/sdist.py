"""hatchling's sdist: the wheel's way of choosing files, with the settings of its own target."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from nslint.backends.described_files import USUAL_LICENCE_FILES, described_files, licence_patterns
from nslint.backends.file_walks import glob
from nslint.backends.hatchling.exclusions import nearest_file
from nslint.backends.hatchling.forced import read_forced
from nslint.backends.hatchling.hooks import Hooks
from nslint.backends.hatchling.layout import HatchlingLayout, read_layout
from nslint.backends.hatchling.options import HatchlingOptions, read_options
from nslint.backends.hatchling.selection import select
from nslint.backends.project import Project
from nslint.backends.sdists import ExcludingSetting, Packed
from nslint.model.distribution import Distribution
from nslint.model.paths import is_within, prefix, relative

_CHOOSING_KEYS = ("only-include", "packages", "include")
_BEAT_IGNORE_FILES = ("ignore-vcs", "force-include")


def pack(project: Project, distribution: Distribution, paths: Collection[str]) -> Packed | None:
    wheel, options = read_options(project), read_options(project, "sdist")
    has_bricks = any("polylith-bricks" in table.table("hooks") for table in (wheel.build, wheel.target))
    if has_bricks or options.target.table("hooks"):
        return None  # a hook fills it
    is_configured = bool(options.target)
    inside = {relative(path, project.folder) for path in paths if is_within(path, project.folder)}
    if not _may_ship_ignored_files(project, wheel, inside):
        if not is_configured and options.build.values.keys() <= {"targets", "hooks"}:
            return None  # the sdist takes all that git does not ignore
        # The wheel's files have passed the ignore files once, and matching those is the slow part.
        options = options._replace(target=options.target.with_value("ignore-vcs", True))
    hooks = Hooks(False, [], [], {}, {}, [])
    layout = read_layout(project, options, None)
    forced = read_forced(project, options, layout, hooks)
    selected, excluded = select(project, options, layout, hooks, forced.reserved, among=inside)
    above = prefix(project.folder)
    files = {above + layout.wheel_path(path): above + path for path in selected}
    files |= {above + path: source for path, source in forced.files}
    files |= {above + layout.wheel_path(path[len(above) :]): path for path in _always_packed(project)}
    for name in (".gitignore", ".hgignore"):
        if source := nearest_file(project, name):
            files[above + name] = source
    return Packed(files, partial(_blame, project, options, layout, excluded), is_configured)


def _always_packed(project: Project) -> list[str]:
    names = ["pyproject.toml", "hatch.toml", "hatch_build.py"]
    names += (named.name for named in described_files(project, "hatchling"))
    patterns = licence_patterns(project) or USUAL_LICENCE_FILES
    licences = (path for pattern in patterns for path in glob(project.tree, project.folder, pattern, like_shell=True))
    paths = (*map(project.path, names), *licences)
    return [path for path in paths if project.tree.is_file(path) and is_within(path, project.folder)]


def _may_ship_ignored_files(project: Project, wheel: HatchlingOptions, paths: Collection[str]) -> bool:
    named = [path for key in ("only-include", "packages") for path in wheel.strings(key) or ()]
    return (
        any(wheel.home(key).values.get(key) for key in _BEAT_IGNORE_FILES)
        or bool(wheel.matched("artifacts", paths))
        or any(path.endswith((".pyc", ".pyd", ".pyo")) for path in paths)  # only a `!` pattern lets these in
        or any(pattern.startswith("!") for pattern in wheel.strings("exclude") or ())
        or any(project.tree.is_file(project.path(path)) for path in named)
    )


def _blame(
    project: Project, options: HatchlingOptions, layout: HatchlingLayout, excluded: set[str], source: str
) -> ExcludingSetting:
    path = relative(source, project.folder)
    if layout.wheel_path(path) != path:
        key = "sources" if "sources" in options.home("sources") else "packages"
        complaint = f"moves {path} to {layout.wheel_path(path)} in the sdist, where the wheel's settings do not find it"
        return ExcludingSetting.at(
            options.home(key), key, complaint, f"set `{key}` only under [{options.build.dotted('targets.wheel')}]"
        )
    if path in excluded and options.matched("exclude", [path]):
        return ExcludingSetting.at(options.home("exclude"), "exclude", f"matches {path}", "narrow that pattern")
    if path in excluded:
        hint = f"list it under {options.build.dotted('artifacts')}, which holds for the sdist too"
        return ExcludingSetting.at(
            options.target, "artifacts", f"does not bring back {path}, which .gitignore matches", hint
        )
    key = next(filter(options.strings, _CHOOSING_KEYS), "only-packages")
    hint = f"add its folder to {options.home(key).dotted(key)}" if key in _CHOOSING_KEYS else "remove that setting"
    return ExcludingSetting.at(options.home(key), key, f"leaves out {path}", hint)
