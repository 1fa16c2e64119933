"""hatchling's editable install: folders that it infers from the selected files, or those of `dev-mode-dirs`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from nslint.backends.assembly import editable_install, path_lines
from nslint.backends.hatchling.layout import HatchlingLayout
from nslint.backends.hatchling.options import HatchlingOptions
from nslint.backends.project import Project
from nslint.backends.redirects import pth_name, redirect_finder
from nslint.model.installs import Install
from nslint.model.names import underscored
from nslint.model.paths import parent


def exposed_names(project: Project, layout: HatchlingLayout, selected: Iterable[str]) -> dict[str, str] | None:
    """Each top-level name with its folder or file. None where `sources` replaces a prefix, which has no such place."""
    places = {}
    for path in selected:
        if not path.endswith(".py"):
            continue
        if "/" not in path:
            places[path.removesuffix(".py")] = path
            continue
        wheel_path = layout.wheel_path(path)
        start = path.find(wheel_path)
        if start < 0:
            return None
        name = wheel_path.partition("/")[0]
        places[name] = path[:start] + name
    return {name: project.path(place) for name, place in places.items()}


def read_editable(
    project: Project, options: HatchlingOptions, name: str, exposed: Mapping[str, str] | None, copies: Mapping[str, str]
) -> Install | None:
    if folders := options.strings("dev-mode-dirs"):
        paths = sorted(map(project.path, folders), key=lambda path: "" if path == "." else path)
        return editable_install(f"_{underscored(name)}.pth", path_lines(paths), copies)
    if exposed is None:
        return None
    if options.boolean("dev-mode-exact") and exposed:
        finder = redirect_finder(project.tree, exposed)
        return finder and editable_install(pth_name(name), (finder,), copies)
    return editable_install(pth_name(name), path_lines(map(parent, exposed.values())), copies)
