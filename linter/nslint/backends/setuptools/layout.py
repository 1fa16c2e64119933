"""Which packages and modules a project has, and where: as its options say, or by automatic discovery."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from nslint.backends.project import Project
from nslint.backends.refusals import BuildError
from nslint.backends.releases import pin_before
from nslint.backends.setuptools.find_packages import PackageSearch, fits
from nslint.backends.setuptools.options import SETUPTOOLS_61, SetupOptions
from nslint.backends.setuptools.referenced_files import locate
from nslint.backends.setuptools.script.folders import CHECKOUT
from nslint.backends.setuptools.script.values import ExtensionModule, PathValue, UnknownValue
from nslint.model.names import lineage, outermost_of, parent_name
from nslint.model.paths import is_within, join, relative

_CHORES = (
    *("test", "tests", "example", "examples", "benchmark", "benchmarks", "exercise", "exercises"),
    *("build", "tasks", "fabfile", "[._]*"),
)
_NOT_FLAT_PACKAGES = (
    *_CHORES,
    *("ci", "bin", "debian", "doc", "docs", "documentation", "manpages", "news", "newsfragments", "changelog"),
    *("unit_test", "unit_tests", "scripts", "tools", "util", "utils", "python", "dist", "venv", "env"),
    *("requirements", "site_scons", "htmlcov"),
)
_NOT_FLAT_MODULES = (
    *_CHORES,
    *("setup", "conftest", "toxfile", "noxfile", "pavement", "dodo", "[Ss][Cc]onstruct", "conanfile", "manage"),
)


class PackageLayout(NamedTuple):
    project_folder: str
    package_dir: Mapping[str, str]  # package -> its folder in the tree; the key "" is for all the others
    packages: list[str]
    modules: list[str]
    extensions: list[str]
    declared_namespaces: list[str]  # the option `namespace_packages`

    @property
    def namespace_packages(self) -> list[str]:
        """The declared namespaces and the packages above them, which are treated alike."""
        return sorted({level for name in self.declared_namespaces for level in lineage(name)})

    @property
    def root(self) -> str:
        return self.package_dir.get("", self.project_folder)

    def folder(self, name: str) -> str:
        return folder_of(name, self.package_dir) or join(self.root, name.replace(".", "/").lstrip("/"))


def folder_of(name: str, folders: Mapping[str, str]) -> str | None:
    """Where a dotted name lies, going by the nearest name at or above it that has a folder."""
    above = name
    while above:
        if above in folders:
            return join(folders[above], name[len(above) :].replace(".", "/").lstrip("/"))
        above = parent_name(above)
    return None


def read_layout(project: Project, options: SetupOptions, project_file: str) -> PackageLayout:
    packages, modules = options.listed("packages"), options.listed("py_modules")
    extensions = _extension_names(options)
    namespaces = options.listed("namespace_packages") or []
    package_dir = _package_dir(project, options)
    if package_dir is None:
        return PackageLayout(project.folder, {}, [], [], [], [])
    if "" in package_dir and not project.tree.is_dir(root := package_dir[""]):
        # setuptools writes its metadata there, even where there is no package to ship.
        key = "package_dir" if "package_dir" in options.given else "packages"
        complaint = f"looks for the packages in {root!r}, which is not there"
        raise options.error(key, complaint, "put the code there, or name the folder that holds it", missing=root)
    lists_nothing = packages is None and modules is None and (extensions is None or options.from_pyproject)
    if lists_nothing and not options.rest and not pin_before(project, SETUPTOOLS_61):
        packages, modules = _discover(project, package_dir, project_file)
    return PackageLayout(
        project.folder,
        package_dir,
        list(dict.fromkeys(packages or ())),  # of two names for one folder, the later one gets its data files
        sorted(set(modules or ())),
        extensions or [],
        namespaces,
    )


def _extension_names(options: SetupOptions) -> list[str] | None:
    """Return the full names of the extension modules, or None if `ext_modules` is not set."""
    extensions = options.listed("ext_modules", ExtensionModule)
    package = options.value("ext_package")
    if isinstance(package, UnknownValue):
        options.doubt("ext_package", package)
        return []
    if package:
        options.items("ext_package", [package])  # refuses anything but a string
    if extensions is None:
        return None
    return [f"{package}.{module.name}" if package else module.name for module in extensions]


def check_namespace_packages(options: SetupOptions) -> None:
    """Raise BuildError for a declared namespace with nothing in it, as `setup()` does before it reads any file."""
    namespaces = options.value("namespace_packages")
    if not namespaces or options.rest:
        return
    kinds = {"packages": str, "py_modules": str, "ext_modules": ExtensionModule}
    given = [options.items(key, options.value(key), kind) for key, kind in kinds.items() if options.value(key)]
    if any(unknown for _, unknown in given):
        return
    filled = {level for items, _ in given for item in items for level in lineage(getattr(item, "name", item))}
    for name in options.items("namespace_packages", namespaces)[0]:
        if name not in filled:
            complaint = f"names {name!r}, in which setup() is given nothing to ship"
            raise options.error("namespace_packages", complaint, f"remove {name!r} there, or add it to packages")


def _package_dir(project: Project, options: SetupOptions) -> dict[str, str] | None:
    """Map each package of `package_dir` to its tree path. None where that is unknown, so that none can be placed."""
    entries, unknown = options.table("package_dir")
    if unknown:
        options.doubt("package_dir", unknown)
        return None
    folders = {}
    for name, value in entries.items():
        if not isinstance(value, (str, PathValue)):
            raise options.error("package_dir", "must have paths for values")
        if name == value == "":
            raise options.error("package_dir", "has an empty path for the root", 'write "." for the project\'s folder')
        place = options.given["package_dir"].place
        folder = join(str(value))
        inside = is_within(folder, CHECKOUT)
        if inside and options.value("include_package_data") is True:
            raise options.error("package_dir", "holds an absolute path, which include_package_data does not allow")
        folders[name] = relative(folder, CHECKOUT) if inside else locate(project, folder, place)
    return folders


def _discover(project: Project, package_dir: dict[str, str], project_file: str) -> tuple[list[str], list[str]]:
    """Find the packages and modules of a project that lists none. A src layout is noted in `package_dir`."""
    tree = project.tree
    if named := [name for name in package_dir if name]:
        packages = list(named)
        for name in named:
            packages += [f"{name}.{below}" for below in PackageSearch(package_dir[name], True).packages(tree)]
        return packages, []
    source = package_dir.get("", project.path("src"))
    if tree.is_dir(source):
        package_dir[""] = source
        return PackageSearch(source, True).packages(tree), _modules(project, source)

    packages = _flat_packages(project)
    if tops := [name for name in outermost_of(packages) if not name.endswith("-stubs")]:
        _refuse_several("packages", tops, project_file)
        return packages, []
    modules = [name for name in _modules(project, project.folder) if not fits(name, _NOT_FLAT_MODULES)]
    _refuse_several("modules", modules, project_file)
    return packages, modules


def _flat_packages(project: Project) -> list[str]:
    """Find the packages that lie directly in the project's folder, and those below them."""
    packages = []
    for top in project.tree.listdir(project.folder).folders:
        is_name = top.isidentifier() or (top.endswith("-stubs") and "." not in top)
        if is_name and top != "ez_setup" and not fits(top, _NOT_FLAT_PACKAGES):
            below = PackageSearch(project.path(top), True).packages(project.tree)
            packages += [top, *(f"{top}.{name}" for name in below if all(map(str.isidentifier, name.split("."))))]
    return packages


def _refuse_several(kind: str, names: list[str], project_file: str) -> None:
    if len(names) > 1:
        found = f"{kind} ({', '.join(names[:5])})"
        reason = f"setuptools finds several top-level {found} and will not choose, so the project does not build"
        hint = "list what is to be shipped in `packages` or `py-modules`; `py-modules = []` ships nothing"
        raise BuildError(project_file, reason, 1, hint, finds_no_code=True)


def _modules(project: Project, folder: str) -> list[str]:
    files = project.tree.listdir(folder).files
    return sorted(name[:-3] for name in files if name.endswith(".py") and name[:-3].isidentifier())
