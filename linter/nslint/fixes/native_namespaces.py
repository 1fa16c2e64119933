"""Take a distribution off setuptools' `namespace_packages`, where the configuration declares its namespace native."""

from __future__ import annotations

from nslint.backends.project import SETUP_FILES
from nslint.evidence import Evidence
from nslint.fixes.editors import sketched
from nslint.fixes.edits import Edit, EditAction, Fix
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.installs import Install, NamespaceLine
from nslint.model.names import lineage
from nslint.model.paths import prefix


def declared_by_setuptools(distribution: Distribution) -> list[str]:
    """The names in `namespace_packages`, and those above them."""
    lines = distribution.installs.get("wheel", Install()).lines
    return [line.name for line in lines if isinstance(line, NamespaceLine)]


def go_native(evidence: Evidence, owner: Distribution) -> Fix:
    """Drop the setting, and delete the namespaces' `__init__.py` files."""
    names = declared_by_setuptools(owner)
    if not all(_is_declared_native(evidence, name) for name in names):
        return ()
    setup_files = (prefix(owner.path) + name for name in SETUP_FILES)
    settings = [path for path in setup_files if evidence.tree.is_file(path) and _names_the_setting(evidence, path)]
    edits = [Edit(EditAction.DROP_NAMESPACE_PACKAGES, path) for path in settings]
    for name in names:
        portion = evidence.portion(name, owner.path)
        if portion and portion.kind not in ("native", "module"):
            edits.append(Edit(EditAction.DELETE, portion.path))
    return tuple(edits)


def _is_declared_native(evidence: Evidence, name: str) -> bool:
    """Whether the nearest configured namespace at or above a name is native."""
    declared = (evidence.settings.namespaces.get(level) for level in reversed(lineage(name)))
    return next((namespace.style == "native" for namespace in declared if namespace), False)


def _names_the_setting(evidence: Evidence, path: str) -> bool:
    edit = Edit(EditAction.DROP_NAMESPACE_PACKAGES, path)
    source = evidence.tree.read(path)
    try:
        return sketched(edit, source) != source
    except FileError:
        return True  # the planner reports why the edit cannot be made
