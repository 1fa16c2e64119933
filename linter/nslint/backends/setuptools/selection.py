"""Why the modules that are not in the wheel were left out: on purpose, or by a rule that is easy to overlook."""

from __future__ import annotations

from collections.abc import Mapping

from nslint.backends.project import Project
from nslint.backends.setuptools.find_packages import PackageSearch, fits
from nslint.backends.setuptools.layout import PackageLayout
from nslint.backends.setuptools.options import SetupOptions
from nslint.model.distribution import Selection
from nslint.model.names import lineage
from nslint.model.paths import basename, join, parent, relative

# The file that asks for a search -> how it spells the search that needs `__init__.py`, and the one that does not.
_SPELLINGS = {
    "setup.py": ("find_packages()", "find_namespace_packages()"),
    "setup.cfg": ("`packages = find:`", "`packages = find_namespace:`"),
    "pyproject.toml": ("`namespaces = false`", "`namespaces = true`"),
}


def explain_selection(
    project: Project, options: SetupOptions, layout: PackageLayout, files: Mapping[str, str]
) -> Selection:
    namespace_inits = frozenset(join(layout.folder(name), "__init__.py") for name in layout.namespace_packages)
    if options.pbr_packages and options.value("packages") is options.pbr_packages:
        cause = "pbr ships the folders that it is given, and below them only those with an __init__.py"
        hint = "give each folder below a package an __init__.py, and list the top ones as `packages` under [files]"
        return Selection(namespace_inits, cause, hint)
    if not options.searches:
        if options.value("packages") is None and options.value("py_modules") is None:
            return Selection(namespace_inits, is_default=True)
        cause = "setuptools ships only the packages that are listed, without the packages below them"
        is_empty = not options.value("packages") and not options.value("py_modules")
        return Selection(namespace_inits, cause, listing="`packages`", wants_nothing=is_empty)

    shipped, packages = set(files.values()), set(layout.packages)
    excluded = set(namespace_inits)
    include_is_too_narrow = False
    for search in dict.fromkeys(options.searches):
        for folder, paths in _unshipped_by_folder(project, search.where, shipped).items():
            name = relative(folder, search.where).replace("/", ".")
            if _is_deliberate(project, search, name, packages):
                excluded.update(paths)
            elif not fits(name, search.include):
                include_is_too_narrow = True
    if include_is_too_narrow:
        cause = "an `include` pattern matches a package, but not the packages below it"
        return Selection(frozenset(excluded), cause, "end the pattern with `*`")

    plain = next((search for search in options.searches if not search.namespaces), None)
    if plain is None:
        return Selection(frozenset(excluded))
    if not packages and plain.where != layout.root:
        return Selection(frozenset(excluded))  # it searches the wrong folder, so no `__init__.py` is to blame
    used, wanted = _SPELLINGS[basename(plain.path)]
    return Selection(
        frozenset(excluded),
        f"{used} skips folders without __init__.py",
        f"use {wanted}",
        skips_unasked=True,
        hint_widens_search=plain.include == ("*",) and plain.where == layout.root,
    )


def _unshipped_by_folder(project: Project, top: str, shipped: set[str]) -> dict[str, list[str]]:
    """Return the unshipped Python files in each folder below `top`."""
    folders: dict[str, list[str]] = {}
    for path in project.tree.walk(top):
        if path.endswith(".py") and path not in shipped:
            folders.setdefault(parent(path), []).append(path)
    folders.pop(top, None)
    return folders


def _is_deliberate(project: Project, search: PackageSearch, name: str, packages: set[str]) -> bool:
    levels = lineage(name)
    if fits(name, search.exclude) or any(map(search.stops_at, levels[:-1])):
        return True
    if not fits(name, search.include):
        # `include = ["acme"]` is usually meant to cover `acme.core` too.
        return not any(fits(level, search.include) for level in levels[:-1])
    inits = (join(search.where, *level.split("."), "__init__.py") for level in levels)
    found = search.namespaces or all(map(project.tree.is_file, inits))
    return found and name not in packages  # setup.py filters what the search gives
