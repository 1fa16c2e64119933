"""`find_packages` and `find_namespace_packages`, in whichever file they are asked for."""

from __future__ import annotations

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from nslint.backends.file_walks import has_wildcard
from nslint.backends.setuptools.places import LinePlace, OptionPlace
from nslint.files.tree import Tree
from nslint.model.errors import FileError
from nslint.model.limits import MAX_SETUP_NAME_LENGTH
from nslint.model.names import outermost_of
from nslint.model.paths import join, prefix

_NEVER = ("ez_setup", "*__pycache__")


def fits(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) if has_wildcard(pattern) else name == pattern for pattern in patterns)


def refuse_long(names: Iterable[str], place: OptionPlace) -> None:
    """Raise FileError for a name or pattern over the limit, since matching it takes more than linear time."""
    if max(map(len, names), default=0) > MAX_SETUP_NAME_LENGTH:
        raise FileError(
            place.path,
            f"a name or pattern is longer than {MAX_SETUP_NAME_LENGTH:,} characters, which is nslint's limit",
            place.line,
        )


class PackageSearch(NamedTuple):
    where: str  # a tree path
    namespaces: bool  # whether a folder without `__init__.py` counts as a package
    include: tuple[str, ...] = ("*",)
    exclude: tuple[str, ...] = ()
    # Where `namespaces` is decided: the call, `packages = find:` or `namespaces = false`. No path if nobody asked.
    place: OptionPlace = LinePlace("")

    @property
    def path(self) -> str:
        return self.place.path

    @property
    def line(self) -> int:
        return self.place.line

    def packages(self, tree: Tree) -> list[str]:
        refuse_long(self.include + self.exclude, self.place)
        found = []
        pending = [("", self.where)]
        while pending:
            above, folder = pending.pop()
            for base in tree.listdir(folder).folders:
                name, path = above + base, prefix(folder) + base
                if "." in base or not (self.namespaces or tree.is_file(f"{path}/__init__.py")):
                    continue
                if fits(name, self.include) and not fits(name, self.exclude + _NEVER):
                    found.append(name)
                if not self.stops_at(name):
                    pending.append((name + ".", path))
        return sorted(found)

    def stops_at(self, name: str) -> bool:
        return f"{name}*" in self.exclude or f"{name}.*" in self.exclude


def search_folders(tree: Tree, searches: dict[str, PackageSearch], package_dir: dict[str, str]) -> list[str]:
    """Run the searches of setup.cfg or pyproject.toml, keyed by `where` as written, and fill in `package_dir`."""
    if len(searches) == 1 and join(only := next(iter(searches))) != ".":
        package_dir.setdefault("", only)
    packages = []
    for where, search in searches.items():
        found = search.packages(tree)
        packages += found
        if package_dir.get("") != where and join(where) != ".":
            package_dir.update({name: join(where, *name.split(".")) for name in outermost_of(found)})
    return packages
