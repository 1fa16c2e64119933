"""The edits that make setuptools find namespace packages, with the patterns that keep all else out of the wheel."""

from __future__ import annotations

from collections.abc import Iterable

from nslint.backends.project import PROJECT_FILES
from nslint.discovery.reading import read_folder
from nslint.files.changed import ChangedTree
from nslint.files.tree import ListedTree
from nslint.fixes.edits import Edit, Fix
from nslint.fixes.stand_ins import stand_in
from nslint.fixes.state import State
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import lineage, module_stem, top_name
from nslint.model.paths import ROOT, basename, parent, prefix
from nslint.model.support import is_support


def switch_to_namespaces(state: State, owner: Distribution, *, completing: bool) -> Fix:
    """When `completing`, the wheel gains the packages that it lacks; otherwise it stays as it is."""
    if owner.backend != "setuptools" or owner.doubts:
        return ()
    tree = state.repository.tree
    switched = {}
    for path in filter(tree.is_file, (prefix(owner.path) + name for name in PROJECT_FILES)):
        try:
            if (content := stand_in(Edit("switch", path), tree.read(path))) != tree.read(path):
                switched[path] = content
        except FileError:
            return ()
    if not switched:
        return ()
    # The unrestricted search shows what the patterns have to keep out. The project's own files are enough for that.
    own_files = ListedTree(tree.walk(owner.path), tree.read)
    unrestricted = read_folder(ChangedTree(own_files, switched), owner.path, state.settings).distribution
    wanted, found = _packages(owner), _packages(unrestricted or owner)
    if completing:
        wanted |= _missing(state, wanted, found - wanted)
    tops = {top_name(name) for name in wanted}
    kept = {step for name in wanted for step in lineage(name)}
    unwanted = {next((step for step in lineage(name) if step not in kept), name) for name in found - wanted}
    # Beside a setup.py lie folders that git does not show, such as build/ and venv/.
    is_flat = owner.path in owner.source_roots
    include = _patterns(tops) if is_flat else ()
    exclude = (*sorted(unwanted & kept), *_patterns(n for n in unwanted - kept if "." in n or not is_flat))
    return tuple(Edit("switch", path, include=include, exclude=exclude) for path in switched) if wanted else ()


def _packages(distribution: Distribution) -> set[str]:
    """The dotted names of the wheel's folders that hold modules."""
    folders = {parent(path) for path in distribution.files if module_stem(basename(path))}
    return {folder.replace("/", ".") for folder in folders - {ROOT}}


def _missing(state: State, shipped: set[str], others: set[str]) -> set[str]:
    """The packages that look meant for the wheel: those under a shipped or shared name, if there is any such."""
    code = {name for name in others if all(part.isidentifier() and not is_support(part) for part in name.split("."))}
    own = set(map(top_name, shipped))
    known = (own, state.namespaces, state.evidence.outer_names)
    return {name for name in code if any(top_name(name) in names for names in known)} or code


def _patterns(packages: Iterable[str]) -> tuple[str, ...]:
    return tuple(pattern for name in sorted(packages) for pattern in (name, name + ".*"))
