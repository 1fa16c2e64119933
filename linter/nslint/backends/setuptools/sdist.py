"""setuptools' sdist: the files that are built, with what MANIFEST.in adds and less what it takes away."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import partial

from nslint.backends.project import PROJECT_FILES, Project
from nslint.backends.sdists import ExcludingSetting, Packed, inits_above
from nslint.backends.setuptools import read_options
from nslint.backends.setuptools.manifest import (
    always_listed,
    apply_manifest,
    excluding_line,
    has_version_control_plugin,
)
from nslint.backends.setuptools.options import SetupOptions, as_list
from nslint.model.distribution import Distribution
from nslint.model.installs import LinkTree
from nslint.model.paths import is_within, join, parent, prefix, relative

_READMES = ("README", "README.rst", "README.txt", "README.md")  # only the first that is there is taken
_STANDARD_FILE = re.compile(r"MANIFEST\.in|tests?/test[^/]*\.py")
_EXTENSION_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".cu", ".h", ".hpp", ".m", ".mm", ".pyx", ".pxd", ".i")


def pack(project: Project, distribution: Distribution, paths: Collection[str]) -> Packed:
    above = prefix(project.folder)
    names = [path[len(above) :] for path in paths if is_within(path, project.folder)]
    built = _built_sources(distribution)
    readme = next((name for name in _READMES if project.tree.is_file(above + name)), None)
    defaults = {name for name in names if above + name in built or name == readme or _STANDARD_FILE.fullmatch(name)}
    listed = {name.removeprefix("./") for name in apply_manifest(project, names, defaults)}
    if not listed.issuperset(names):  # only now is it worth reading setup.py again
        options = read_options(project)
        listed = apply_manifest(project, names, defaults | _added_by_options(project, options, names))
        listed |= always_listed(project, options).union(PROJECT_FILES).intersection(names)
    kept = [above + name.removeprefix("./") for name in listed]
    files = dict(zip(kept, kept, strict=True))
    # The folder of the packages is there in any case, since the sdist's own metadata is written into it.
    files |= {join(root, "x.egg-info/PKG-INFO"): distribution.project_file for root in distribution.source_roots[:1]}
    return Packed(files, partial(_blame, project, distribution), project.tree.is_file(above + "MANIFEST.in"))


def _built_sources(distribution: Distribution) -> set[str]:
    """The wheel's, and the `__init__.py` files of `namespace_packages`, which a `strict` install still shows."""
    lines = (line for file in distribution.installs["strict"].pth_files for line in file.lines)
    return {source for line in lines if isinstance(line, LinkTree) for source in line.files.values()}


def _added_by_options(project: Project, options: SetupOptions, names: Collection[str]) -> set[str]:
    """What the sdist starts with besides the packages. Where that is not known, all that it may start with."""
    commands = options.value("cmdclass") or {}
    has_own_command = not isinstance(commands, dict) or not commands.keys().isdisjoint(("sdist", "egg_info"))
    if has_own_command or options.value("pbr") or has_version_control_plugin(project, options):
        return set(names)
    scripts, licences = (as_list(options.value(key) or []) for key in ("scripts", "license_files"))
    if options.value("data_files") or not all(isinstance(name, str) for name in (*scripts, *licences)):
        return {name for name in names if not name.endswith("/__init__.py")}
    sources = [name for name in names if name.endswith(_EXTENSION_SOURCES)] if options.value("ext_modules") else []
    return {*map(join, scripts), *sources}.intersection(names)


def _blame(project: Project, distribution: Distribution, source: str) -> ExcludingSetting:
    name, manifest = relative(source, project.folder), project.path("MANIFEST.in")
    shipped = set(distribution.files.values())
    if source in shipped:
        line = excluding_line(project, name)
        return ExcludingSetting(
            manifest, line, f"MANIFEST.in takes {name} out of the sdist", "narrow or remove that line"
        )
    if source in distribution.selection.idle and not source.endswith("/__init__.py"):
        reason = f"The sdist takes no file from {parent(name)}, so it lacks the folder of a listed package"
        return ExcludingSetting(
            distribution.project_file, 1, reason, "remove that package from the list, or ship a file of it"
        )
    inits = [relative(init, project.folder) for init in inits_above(project, shipped) if init not in shipped]
    reason = f"The sdist lacks {name}, without which find_packages() does not enter that folder"
    hint = f"end MANIFEST.in with the line `include {' '.join(sorted(inits))}`"
    return ExcludingSetting(manifest if project.tree.is_file(manifest) else distribution.project_file, 1, reason, hint)
