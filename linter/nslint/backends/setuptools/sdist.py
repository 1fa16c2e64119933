"""setuptools' sdist: the files that are built, with what MANIFEST.in adds and less what it takes away."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from nslint.backends.project import PROJECT_FILES, Project
from nslint.backends.sdists import Cause, Packed, inits_above
from nslint.backends.setuptools import read_options
from nslint.backends.setuptools.manifest import apply_manifest, excluding_line, lists_tracked_files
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
    beside = [name for name in names if "/" not in name and (name in PROJECT_FILES or above + name not in built)]
    kept = [above + name.removeprefix("./") for name in (*listed, *beside)]
    files = dict(zip(kept, kept, strict=True))
    # The folder of the packages is there in any case, since the sdist's own metadata is written into it.
    files |= {join(root, "x.egg-info/PKG-INFO"): distribution.project_file for root in distribution.source_roots[:1]}
    return Packed(files, partial(_blame, project, distribution), project.tree.is_file(above + "MANIFEST.in"))


def _built_sources(distribution: Distribution) -> set[str]:
    """The wheel's, and the `__init__.py` files of `namespace_packages`, which a `strict` install still shows."""
    lines = (line for file in distribution.installs["strict"].pth_files for line in file.lines)
    return {source for line in lines if isinstance(line, LinkTree) for source in line.files.values()}


def _blame(project: Project, distribution: Distribution, source: str) -> Cause:
    name, manifest = relative(source, project.folder), project.path("MANIFEST.in")
    if source in distribution.files.values():
        line = excluding_line(project, name)
        return Cause(manifest, line, f"MANIFEST.in takes {name} out of the sdist", "narrow or remove that line")
    shipped = set(distribution.files.values())
    inits = [relative(init, project.folder) for init in inits_above(project, shipped) if init not in shipped]
    reason = f"The sdist lacks {name}, without which find_packages() does not enter that folder"
    hint = f"end MANIFEST.in with the line `include {' '.join(sorted(inits))}`"
    return Cause(manifest if project.tree.is_file(manifest) else distribution.project_file, 1, reason, hint)
