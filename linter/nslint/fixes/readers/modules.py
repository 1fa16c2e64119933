"""Find the module of the repository that needs a package to have an `__init__.py`.

A module that cannot be read is taken to need the file, if it can be installed together with it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from nslint.evidence import Evidence
from nslint.fixes.readers.code import (
    PYTHON_SUFFIXES,
    PackageListing,
    may_need_a_file,
    package_listings,
    packages_needing_a_file,
)
from nslint.model.distribution import Distribution
from nslint.model.errors import FileError
from nslint.model.names import top_name
from nslint.model.paths import ROOT, ancestors, basename, is_within, parent, prefix, relative
from nslint.requirements.clean_install import Requirements

# Past this number, a plain check reads only the distributions that can be installed with the file's owner.
_FEW_MODULES = 1_000


class _SourceFile(NamedTuple):
    path: str
    wheel_path: str  # empty where it has no import name
    project: Distribution | None


class ModuleReaders:
    def __init__(self, evidence: Evidence, *, is_for_writing: bool) -> None:
        self._evidence = evidence
        self._tree = evidence.tree
        self._is_for_writing = is_for_writing
        self._requirements = Requirements(evidence.repository)
        self._projects = {project.path: project for project in evidence.repository.distributions}
        self._possible_users: list[_SourceFile] = []  # each is parsed once a package that it names is asked about
        self._examined: dict[str, int] = {}  # by top-level name, how many of those have been looked at for it
        self._parsed: set[_SourceFile] = set()
        self._users: dict[str, list[_SourceFile]] = {}  # by the package that they locate through its file
        self._listings: list[tuple[_SourceFile, PackageListing]] = []
        self._unread: dict[_SourceFile, FileError] = {}
        self._scanned_projects: set[str] = set()
        self._scanned_hosts: set[str] = set()

    def need_for(self, package: str, owner: Distribution) -> str | None:
        """Why the `__init__.py` that `owner` gives a package has to stay, if it has to."""
        self._scan_around(owner)
        self._find_users_of(top_name(package))
        shown = self._evidence.shown
        for user in self._users.get(package, ()):
            if not self._has_another_init(user, package, owner):
                return f"{shown(user.path)} finds the folder or the docstring of {package} through this file"
        for lister, listing in self._listings:
            if listing.finds(package):
                file = shown(lister.path)
                return f"{file} looks for packages with pkgutil, which would not find {package} without this file"
        companions = self._dependents(owner) | self._hosts(owner) if self._unread else set()
        for module, error in self._unread.items():
            if (module.project is None or module.project.path in companions) and self._may_name(module, package):
                return f"{shown(module.path)} may need this file, and nslint cannot tell, since {error.reason}"
        return None

    def _dependents(self, owner: Distribution) -> set[str]:
        return self._requirements.possible_dependents(owner.path)

    def _hosts(self, owner: Distribution) -> set[str]:
        """Return the folders of the owner and of all that it requires. Any of them may look for it as a plugin."""
        return set(self._projects_brought_by(owner.path))

    @cached_property
    def _projects_brought_by(self) -> Callable[[str], Iterator[str]]:
        return self._requirements.brought_among(self._projects)

    def _has_another_init(self, user: _SourceFile, package: str, owner: Distribution) -> bool:
        """Whether the user's install never holds the owner, and gets the package's file from elsewhere."""
        if user.project is None or user.project.path in self._dependents(owner):
            return False
        shippers = self._evidence.shippers(package)
        return any(shippers[folder].kind == "package" for folder in self._hosts(user.project) & shippers.keys())

    def _may_name(self, module: _SourceFile, package: str) -> bool:
        """Whether a module could reach a package: it spells the package's name, or lies inside it."""
        top = top_name(package)
        if not top.isascii() or top in module.path.split("/") or module.wheel_path.startswith(top):
            return True
        try:
            return top.encode() in self._tree.read(module.path)
        except FileError:
            return True

    def _scan_around(self, owner: Distribution) -> None:
        """Read the modules that can be installed with the owner. No project is read twice."""
        if self._reads_everything:
            if not self._scanned_projects:
                self._scan_projects(self._projects)
                self._scan(self._modules_below(ROOT, None), finds_users=True)
            return
        self._scan_projects(self._dependents(owner))
        for folder in sorted(self._hosts(owner) - self._scanned_projects - self._scanned_hosts):
            self._scanned_hosts.add(folder)
            self._scan(self._shipped_modules(self._projects[folder]), finds_users=False)

    @cached_property
    def _reads_everything(self) -> bool:
        modules = (path for path in self._tree.walk(ROOT) if path.endswith(PYTHON_SUFFIXES))
        return self._is_for_writing or not any(islice(modules, _FEW_MODULES, None))

    def _scan_projects(self, folders: Iterable[str]) -> None:
        """Read these projects' shipped modules, and their tests and scripts."""
        for folder in sorted(set(folders) - self._scanned_projects):
            self._scanned_projects.add(folder)
            project = self._projects[folder]
            shipped = set(project.files.values())
            others = (module for module in self._modules_below(folder, project) if module.path not in shipped)
            self._scan([*self._shipped_modules(project), *others], finds_users=True)

    def _scan(self, modules: Iterable[_SourceFile], *, finds_users: bool) -> None:
        for module in modules:
            try:
                if reason := self._tree.unlisted.get(module.path):
                    raise FileError(module.path, reason)
                source = self._tree.read_once(module.path)
                listings = package_listings(source, module.path, module.wheel_path)
                self._listings += ((module, listing) for listing in listings)
                if finds_users and may_need_a_file(source):
                    self._possible_users.append(module)
            except FileError as error:
                self._unread[module] = error

    def _find_users_of(self, top: str) -> None:
        """Parse the possible users that name a top-level package. Parsing all of them would take most of a check."""
        for module in self._possible_users[self._examined.get(top, 0) :]:
            if module not in self._parsed and self._may_name(module, top):
                self._parsed.add(module)
                try:
                    for package in packages_needing_a_file(
                        self._tree.read(module.path), module.path, module.wheel_path
                    ):
                        self._users.setdefault(package, []).append(module)
                except FileError as error:
                    self._unread[module] = error
        self._examined[top] = len(self._possible_users)

    def _shipped_modules(self, project: Distribution) -> Iterator[_SourceFile]:
        for wheel_path, source in project.files.items():
            if source.endswith(PYTHON_SUFFIXES) and self._tree.is_file(source):  # or else a build writes it
                yield _SourceFile(source, wheel_path, project)

    def _modules_below(self, folder: str, project: Distribution | None) -> Iterator[_SourceFile]:
        """Yield the Python files below a folder whose nearest project is `project`. None stands for no project."""
        unlisted = (path for path in self._tree.unlisted if is_within(path, folder) and self._may_be_code(path))
        paths = [path for path in unlisted if self._project_around(path) is project]
        if self._projects.get(folder) is project:
            paths += self._files_outside_inner_projects(folder)
        roots = project.source_roots if project else ()
        for path in sorted(paths):
            wheel_path = next((relative(path, root) for root in roots if is_within(path, root)), "")
            yield _SourceFile(path, wheel_path, project)

    def _files_outside_inner_projects(self, top: str) -> Iterator[str]:
        pending = [top]
        while pending:
            folder = pending.pop()
            above = prefix(folder)
            files, subfolders = self._tree.listdir(folder)
            yield from (above + name for name in files if name.endswith(PYTHON_SUFFIXES))
            pending += (above + name for name in subfolders if above + name not in self._projects)

    def _project_around(self, path: str) -> Distribution | None:
        return next((self._projects[folder] for folder in ancestors(path) if folder in self._projects), None)

    def _may_be_code(self, unlisted: str) -> bool:
        """Whether something that the tree cannot open is a module, or may be a subpackage."""
        is_in_package = self._tree.is_file(f"{parent(unlisted)}/__init__.py")
        return unlisted.endswith(PYTHON_SUFFIXES) or (is_in_package and basename(unlisted).isidentifier())
