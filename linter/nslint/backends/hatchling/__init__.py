"""hatchling: a walk filtered by gitignore-style patterns, renamed by `sources`, plus forced files."""

from __future__ import annotations

from nslint.backends.assembly import assemble, modules_among, natural_roots
from nslint.backends.hatchling.editable import exposed_names, read_editable
from nslint.backends.hatchling.forced import read_forced
from nslint.backends.hatchling.hooks import Hooks, read_hooks
from nslint.backends.hatchling.layout import HatchlingLayout, read_layout
from nslint.backends.hatchling.options import HatchlingOptions, read_options
from nslint.backends.hatchling.selection import select
from nslint.backends.metadata import read_metadata
from nslint.backends.project import Project
from nslint.backends.refusals import refusal
from nslint.backends.releases import BackendRelease, pin_before
from nslint.model.distribution import Distribution, Selection
from nslint.model.names import underscored
from nslint.model.paths import parent, prefix

_REFUSES_TO_GUESS = BackendRelease("hatchling", "1.19")
_REFUSES_REPEATS = BackendRelease("hatchling", "1.30")


def read(project: Project) -> Distribution:
    metadata = read_metadata(project.pyproject)
    options = read_options(project)
    layout = read_layout(project, options, metadata.name)
    if layout.is_missing and pin_before(project, _REFUSES_TO_GUESS):
        options = _with_every_module(options)
        layout = read_layout(project, options, metadata.name)
    hooks = read_hooks(project, options)
    if hooks.may_add_requirements:
        metadata = metadata._replace(requires_known=False)
    has_wheel = not layout.is_missing or _is_filled_otherwise(options, hooks)
    if not has_wheel and not options.strings("dev-mode-dirs"):
        name = underscored(metadata.name)
        complaint = f"is not set, and there is no {name}/__init__.py or the like, so hatchling does not build"
        raise refusal(
            options.target,
            "packages",
            complaint,
            "list the folders to ship there",
            missing=project.path(name),
            finds_no_code=True,
        )

    forced = read_forced(project, options, layout, hooks)
    selected, excluded = select(project, options, layout, hooks, forced.reserved)
    above = prefix(project.folder)
    own = [(layout.wheel_path(path), above + path) for path in selected]
    files = _without_repeats(project, options, [*own, *forced.files]) | hooks.copies
    exposed = exposed_names(project, layout, selected)
    editable = read_editable(project, options, metadata.name, exposed, dict(forced.files) | hooks.editable_copies)
    return assemble(
        project,
        "hatchling",
        metadata,
        files=files,
        editable=editable,
        source_roots=map(parent, exposed.values()) if exposed else natural_roots(files),
        selection=_selection(options, layout, above, modules_among(excluded)),
        doubts=hooks.doubts,
        has_wheel=has_wheel,  # the root of a Polylith workspace has none: it is only for development
    )


def _with_every_module(options: HatchlingOptions) -> HatchlingOptions:
    """What an older hatchling selects where nothing bears the project's name."""
    target = options.target.with_value("include", ["*.py"])
    if "exclude" not in options.home("exclude"):
        target = target.with_value("exclude", ["test*"])
    return options._replace(target=target)


def _is_filled_otherwise(options: HatchlingOptions, hooks: Hooks) -> bool:
    forces = options.home("force-include").table("force-include")
    return bool(forces or hooks.generated or hooks.copies or hooks.doubts or options.target.boolean("bypass-selection"))


def _without_repeats(project: Project, options: HatchlingOptions, entries: list[tuple[str, str]]) -> dict[str, str]:
    files: dict[str, str] = {}
    for wheel_path, source in entries:
        if wheel_path in files and not pin_before(project, _REFUSES_REPEATS):
            key = next(
                filter(lambda key: key in options.home(key), ("force-include", "sources", "only-include")), "packages"
            )
            raise refusal(
                options.home(key),
                key,
                f"puts {wheel_path} into the wheel twice, so hatchling does not build",
                "remove one of the two entries",
            )
        files[wheel_path] = source
    return files


def _selection(options: HatchlingOptions, layout: HatchlingLayout, above: str, left_out: frozenset[str]) -> Selection:
    """Say why files are left out. The project's `exclude` is a decision; a chance match of .gitignore is not."""
    excluded = options.matched("exclude", left_out)
    paths = frozenset(above + path for path in excluded)
    if left_out - excluded:
        cause = "hatchling leaves out what .gitignore matches, even files that git tracks"
        hint = "anchor or narrow that line of .gitignore, or list the files under `artifacts`"
        return Selection(paths, cause, hint, skips_unasked=True)
    chooses_files = any(map(options.strings, ("only-include", "packages", "include")))
    wants_nothing = options.target.boolean("bypass-selection") and not chooses_files
    return _explain_selection(options, layout, paths)._replace(wants_nothing=wants_nothing)


def _explain_selection(options: HatchlingOptions, layout: HatchlingLayout, excluded: frozenset[str]) -> Selection:
    if layout.is_guessed:
        cause = "without a list of packages, hatchling ships only what bears the project's name"
        return Selection(excluded, cause, listing=options.target.dotted("packages"), is_default=True)
    if options.boolean("only-packages"):
        setting = options.home("only-packages").dotted("only-packages")
        return Selection(excluded, f"{setting} drops the files of folders without an __init__.py", f"remove {setting}")
    key = next(filter(options.strings, ("only-include", "packages")), "include")
    setting = options.home(key).dotted(key)
    return Selection(excluded, f"{setting} does not cover it", listing=setting)
