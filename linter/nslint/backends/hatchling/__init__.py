"""hatchling: a walk filtered by gitignore-style patterns, renamed by `sources`, plus forced files."""

from __future__ import annotations

from nslint.backends.assembly import assemble, modules_among
from nslint.backends.hatchling.editable import exposed_names, read_editable
from nslint.backends.hatchling.forced import forced_files, read_forced, reserved_paths
from nslint.backends.hatchling.layout import read_layout
from nslint.backends.hatchling.options import read_options
from nslint.backends.hatchling.selection import select
from nslint.backends.metadata import read_metadata
from nslint.backends.project import Project
from nslint.model.distribution import Distribution, Selection
from nslint.model.paths import parent, prefix


def read(project: Project) -> Distribution:
    metadata = read_metadata(project.pyproject)
    options = read_options(project)
    layout = read_layout(project, options, metadata.name)
    forced = list(read_forced(project, options.home("force-include").table("force-include")).values())
    if layout.is_missing and not (forced or options.wheel.boolean("bypass-selection")):
        raise options.wheel.error("packages", "is not set and nothing bears the project's name")
    reserved = reserved_paths(project, layout, forced)
    selected, excluded = select(project, options, layout, (), reserved)
    copies = dict(forced_files(project, layout, forced, reserved))
    above = prefix(project.folder)
    exposed = exposed_names(project, layout, selected)
    return assemble(
        project,
        "hatchling",
        metadata,
        files={layout.wheel_path(path): above + path for path in selected} | copies,
        editable=read_editable(project, options, metadata.name, exposed, copies),
        source_roots=map(parent, (exposed or {}).values()),
        selection=Selection(modules_among(above + path for path in excluded)),
    )
