"""setuptools' sdist: the files that are built, with what MANIFEST.in adds and less what it takes away."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from nslint.backends.project import PROJECT_FILES, Project
from nslint.backends.sdists import Cause, Packed
from nslint.backends.setuptools import read_options
from nslint.backends.setuptools.manifest import apply_manifest, lists_tracked_files
from nslint.model.distribution import Distribution
from nslint.model.installs import LinkTree
from nslint.model.paths import is_within, join, prefix, relative


def pack(project: Project, distribution: Distribution, paths: Collection[str]) -> Packed:
    above = prefix(project.folder)
    names = [path[len(above) :] for path in paths if is_within(path, project.folder)]
    built = _built_sources(distribution)
    listed = apply_manifest(project, names, {name for name in names if above + name in built})
    if len(listed) < len(names) and lists_tracked_files(project, read_options(project)):
        listed = apply_manifest(project, names, set(names))
    # What lies beside setup.py is taken to be there: whether it is has no bearing on the packages' modules.
    beside = [name for name in names if "/" not in name and above + name not in built]
    kept = [project.path(name) for name in (*listed, *beside, *PROJECT_FILES)]
    files = {path: path for path in kept if project.tree.is_file(path)}
    # The folder of the packages is there in any case, since the sdist's own metadata is written into it.
    files |= {join(root, "x.egg-info/PKG-INFO"): distribution.project_file for root in distribution.source_roots[:1]}
    return Packed(files, partial(_blame, project, distribution))


def _built_sources(distribution: Distribution) -> set[str]:
    """The wheel's, and the `__init__.py` files of `namespace_packages`, which a `strict` install still shows."""
    lines = (line for file in distribution.installs["strict"].pth_files for line in file.lines)
    return {source for line in lines if isinstance(line, LinkTree) for source in line.files.values()}


def _blame(project: Project, distribution: Distribution, source: str) -> Cause:
    name, manifest = relative(source, project.folder), project.path("MANIFEST.in")
    hint = f"add the line `include {name}` at the end of MANIFEST.in"
    if source in distribution.files.values():
        return Cause(manifest, 1, f"MANIFEST.in takes {name} out of the sdist", "narrow the line that excludes it")
    reason = f"the sdist lacks {name}, without which setuptools' search does not enter that folder"
    return Cause(manifest if project.tree.is_file(manifest) else distribution.project_file, 1, reason, hint)
