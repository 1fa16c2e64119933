"""The edits that make setuptools find namespace packages, with the patterns that keep all else out of the wheel."""

from __future__ import annotations

from collections.abc import Iterator

from nslint.backends.advice import patterns_for
from nslint.backends.project import PROJECT_FILES
from nslint.discovery.read_project import read_folder
from nslint.evidence import Evidence
from nslint.files.changed import ChangedTree
from nslint.files.tree import ListedTree
from nslint.fixes.disk import Checkout
from nslint.fixes.editors import sketched
from nslint.fixes.edits import Edit, EditAction, Fix
from nslint.fixes.simulation import ChangedFiles
from nslint.fixes.wheels import imported_packages, is_support_package, packages_of
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import lineage, top_name
from nslint.model.paths import ancestors, basename, is_within, prefix

_ANY_MODULE = "module.py"


def find_namespace_packages(evidence: Evidence, checkout: Checkout, owner: Distribution, *, completing: bool) -> Fix:
    """Return the edits that switch a project's search to namespace packages.

    The wheel gains the packages that its code imports. When `completing`, it gains all that look meant for it.
    """
    switched = _switched_files(evidence, owner)
    if not switched:
        return ()
    # The search without patterns shows what the patterns have to keep out.
    unrestricted = _read_with(evidence, owner, switched)
    wanted, found = packages_of(owner), packages_of(unrestricted)
    if completing:
        wanted |= _meant_for_wheel(evidence, wanted, found - wanted)
    try:
        wanted |= imported_packages(evidence.tree, unrestricted, wanted, found - wanted)
    except FileError:
        return ()  # the patterns could keep out a package that this file imports
    if not wanted:
        return ()
    # Beside a setup.py lie build/, venv/ and whatever comes next, so there the wanted names are listed instead.
    is_flat = owner.path in owner.source_roots
    tops = set(map(top_name, wanted))
    if ignored := dict.fromkeys(_ignored_modules(checkout, unrestricted, tops, is_flat), b""):
        # The build sees the disk. What it has taken from there so far, generated code perhaps, it has to go on taking.
        wanted |= packages_of(_read_with(evidence, owner, ignored))
        found |= packages_of(_read_with(evidence, owner, {**ignored, **switched}))
    include = tuple(patterns_for(tops)) if is_flat else ()
    exclude = _exclusions(wanted, found - wanted, is_flat)
    return tuple(Edit(EditAction.FIND_NAMESPACES, path, include=include, exclude=exclude) for path in switched)


def _switched_files(evidence: Evidence, owner: Distribution) -> ChangedFiles:
    if owner.backend != "setuptools" or owner.doubts:
        return {}
    tree = evidence.tree
    paths = filter(tree.is_file, (prefix(owner.path) + name for name in PROJECT_FILES))
    try:
        contents = {path: sketched(Edit(EditAction.FIND_NAMESPACES, path), tree.read(path)) for path in paths}
    except FileError:
        return {}
    return {path: content for path, content in contents.items() if content != tree.read(path)}


def _read_with(evidence: Evidence, owner: Distribution, contents: ChangedFiles) -> Distribution:
    own_files = ListedTree(evidence.tree.walk(owner.path), evidence.tree.read)
    return read_folder(ChangedTree(own_files, contents), owner.path, evidence.settings).distribution or owner


def _meant_for_wheel(evidence: Evidence, shipped: set[str], others: set[str]) -> set[str]:
    """The packages under a shipped or shared name; if there is none such, all but tests and the like."""
    code = {name for name in others if all(map(str.isidentifier, name.split("."))) and not is_support_package(name)}
    known = (set(map(top_name, shipped)), evidence.namespaces, evidence.outer_names)
    return {name for name in code if any(top_name(name) in names for names in known)} or code


def _ignored_modules(checkout: Checkout, wheel: Distribution, tops: set[str], is_flat: bool) -> Iterator[str]:
    """Paths that stand for the folders on the disk that were not checked, and that the new search could find."""
    pending = _searched_folders(wheel, tops, is_flat)
    seen = set(pending)
    while pending:
        folder = pending.pop()
        for child in checkout.subfolders(folder):
            if child in seen or "." in basename(child) or basename(child) == "__pycache__":
                continue
            if checkout.is_checked(child):  # it holds only data
                pending.append(child)
            elif checkout.has_file(f"{child}/__init__.py") and not checkout.is_link(child):
                yield f"{child}/__init__.py"
                pending.append(child)
            else:
                yield f"{child}/{_ANY_MODULE}"


def _searched_folders(wheel: Distribution, tops: set[str], is_flat: bool) -> list[str]:
    """Return the source folders of these top-level names, and the source roots unless those are the project itself."""
    sources = (source for path, source in wheel.files.items() if path.partition("/")[0] in tops)
    folders = {folder for source in sources for folder in ancestors(source) if is_within(folder, wheel.path)}
    return sorted(folders.union(() if is_flat else wheel.source_roots) - {wheel.path})


def _exclusions(wanted: set[str], unwanted: set[str], is_flat: bool) -> tuple[str, ...]:
    """Return `exclude` patterns: a package above a wanted one alone, and any other with all below it."""
    above_wanted = {step for name in wanted for step in lineage(name)}
    outermost = {next(step for step in lineage(name) if step not in above_wanted) for name in unwanted - above_wanted}
    return (*sorted(unwanted & above_wanted), *patterns_for(name for name in outermost if "." in name or not is_flat))
