"""Wheels that hold their code, but under other import names than it is meant to have."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.model.distribution import Distribution
from nslint.model.findings import Severity
from nslint.model.names import is_at_or_below, lineage, module_name, outermost_of, top_name, underscored
from nslint.model.paths import is_within, join, parent, relative
from nslint.model.support import SOURCE_FOLDERS, is_support
from nslint_rules.common.projects import Projects, is_in_name

_FEWEST_SIBLINGS = 2  # that ship under the name of their distribution, for that to count as a convention


class Misplaced(NamedTuple):
    shipped_as: str  # the import name that the code gets
    meant: list[str]  # the outermost import names that it is meant to have
    root: str | None  # the source folder from which it would get them; None if the code has to move
    why: str  # what shows that it is meant to
    severity: Severity = "error"


class Depths:
    def __init__(self, evidence: Evidence, projects: Projects) -> None:
        self._evidence = evidence
        self._projects = projects

    def misplaced(self, distribution: Distribution) -> Misplaced | None:
        tops = [name for name in self._evidence.top_level_names.get(distribution.path, ()) if not is_support(name)]
        for top in tops:
            if top in SOURCE_FOLDERS and (found := self._too_deep(distribution, top)):
                return found
        return self._too_shallow(distribution, tops) or self._against_convention(distribution, tops)

    def _too_deep(self, distribution: Distribution, top: str) -> Misplaced | None:
        """Find code whose source folder is shipped as a package, as in `src/acme/tax`."""
        start = f"{top}/"
        sources = _modules_below(distribution, start)
        if not sources or is_in_name(top, distribution):
            return None
        root = _root_of(distribution, start)
        inner = sorted(name for name in set(map(top_name, sources)) if not is_support(name))
        shared = [name for name in inner if self._projects.is_namespace(distribution, name, join(root, name))]
        named = [name for name in inner if _is_whole_name(name, distribution, sources)]
        uses_short_names = any(self._uses(distribution, name) for name in (*shared, *named))
        if not uses_short_names and self._uses(distribution, top):
            return None  # an application that calls its package `src`, and works that way
        if shared:
            return Misplaced(top, _outermost(sources, shared, shared), root, f"Its siblings ship under {shared[0]}.")
        if named:
            is_sure = uses_short_names or not self._others_import(distribution, top)
            why = f"The project is named after {named[0]}."
            return Misplaced(top, _outermost(sources, named, []), root, why, "error" if is_sure else "warning")
        if top != "src" or not inner or self._others_import(distribution, top):
            return None
        why = "src is the usual name of the folder that holds the packages, and any other wheel may ship one too."
        return Misplaced(top, _outermost(sources, inner, []), root, why, "warning")

    def _too_shallow(self, distribution: Distribution, tops: list[str]) -> Misplaced | None:
        """Find a wheel that starts inside its package, as one with `tax/` from `src/acme/tax` does."""
        if not tops or distribution.backend == "wheel":
            return None
        folder = parent(distribution.project_file)
        for root in distribution.source_roots:
            if root == folder or not is_within(root, folder):
                continue
            parts = relative(root, folder).split("/")
            above = parts[1:] if parts[0] in SOURCE_FOLDERS else parts
            if above and above[0] not in tops and all(map(str.isidentifier, above)):
                outer = join(root, *[".."] * len(above))
                if found := self._cut_off(distribution, outer, above, tops):
                    return found
        return None

    def _cut_off(self, distribution: Distribution, outer: str, above: list[str], tops: list[str]) -> Misplaced | None:
        """Judge whether the folders `above`, between `outer` and the wheel's top level, are meant as packages."""
        package, root = ".".join(above), join(outer, *above)
        tree, own_name = self._evidence.tree, underscored(distribution.name)
        inside = [top for top in tops if tree.is_dir(join(root, top)) or tree.is_file(join(root, f"{top}.py"))]
        if not inside:
            return None
        meant = [f"{package}.{top}" for top in inside]
        if self._projects.is_namespace(distribution, above[0], join(outer, above[0])):
            why = f"Its siblings ship under {above[0]}."
        elif own_name in map(underscored, meant):
            why = "The project is named after that."
        elif own_name == underscored(package) and own_name not in tops and tree.is_file(join(root, "__init__.py")):
            meant, why = [package], "The project is named after that."
        elif is_in_name(above[0], distribution) and self._uses(distribution, package):
            why = f"Its own code imports from {package}."
        else:
            return None
        if any(self._uses(distribution, top) for top in inside) and not self._uses(distribution, package):
            return None  # its code goes by the short names, and works that way
        return Misplaced(inside[0], meant, outer, why)

    def _against_convention(self, distribution: Distribution, tops: list[str]) -> Misplaced | None:
        """Find an `acme-tax` that ships `tax`, where `acme-core` ships `acme.core` and `acme-mail` `acme.mail`."""
        if len(tops) != 1 or not (name := underscored(distribution.name)).endswith(f"_{tops[0]}"):
            return None
        level = self._conventions.get(name.removesuffix(f"_{tops[0]}"))
        if level is None or tops[0] in self._evidence.shared_levels or self._uses(distribution, tops[0]):
            return None
        meant = f"{level}.{tops[0]}"
        if self._evidence.shippers(meant):
            return None
        # A built wheel shows no source folders, so nothing could speak for the short name.
        is_sure = distribution.backend == "wheel" or self._uses(distribution, meant)
        why = f"Its siblings ship under {level}, each by its own name."
        return Misplaced(tops[0], [meant], None, why, "error" if is_sure else "warning")

    @cached_property
    def _conventions(self) -> dict[str, str]:
        """The shared names below which distributions ship under their own names, by the start of those names."""
        conventions = {}
        for name, level in self._evidence.shared_levels.items():
            followers = [
                portion
                for portion in level.portions
                if underscored(self._evidence.distributions[portion.distribution].name)
                in map(underscored, portion.names)
            ]
            if len(followers) >= _FEWEST_SIBLINGS:
                conventions[underscored(name)] = name
        return conventions

    def _uses(self, distribution: Distribution, name: str) -> bool:
        """Whether the wheel's own code, or an entry point, refers to this name."""
        is_target = any(is_at_or_below(point.module, name) for point in distribution.metadata.entry_points)
        return is_target or self._projects.any_imports(distribution.files.values(), name)

    def _others_import(self, distribution: Distribution, name: str) -> bool:
        """Whether the project's tests or scripts import this name."""
        return self._projects.any_imports(self._projects.python_files(distribution.path), name)


def _modules_below(distribution: Distribution, start: str) -> dict[str, str]:
    """Map import name to source file, as if the wheel's folder `start` were its top."""
    return {
        name: source
        for path, source in distribution.files.items()
        if path.startswith(start) and (name := module_name(path.removeprefix(start)))
    }


def _root_of(distribution: Distribution, start: str) -> str:
    """The source folder that is shipped as the wheel's folder `start`."""
    path = next(path for path in distribution.files if path.startswith(start))
    return distribution.files[path].removesuffix(path.removeprefix(start)).rstrip("/") or "."


def _is_whole_name(top: str, distribution: Distribution, modules: dict[str, str]) -> bool:
    """Whether the distribution is named after this package, or after one below it."""
    own_name = underscored(distribution.name)
    names = {step for name in modules if top_name(name) == top for step in lineage(name)}
    is_package = len(names) > 1 or modules.get(top, "").endswith("__init__.py")
    return own_name in map(underscored, names) or (is_package and own_name.endswith(f"_{top.lower()}"))


def _outermost(modules: dict[str, str], tops: list[str], namespaces: list[str]) -> list[str]:
    names = {name for name in modules if top_name(name) in tops}
    return outermost_of(names.difference(namespaces) or names)
