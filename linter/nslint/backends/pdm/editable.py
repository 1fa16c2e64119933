"""pdm-backend's editable install: `package-dir` as a line, or the finder of the `editables` library."""

from __future__ import annotations

from collections.abc import Mapping

from nslint.backends.assembly import editable_install, path_lines
from nslint.backends.file_walks import glob, reached_by_walk
from nslint.backends.project import Project
from nslint.backends.redirects import pth_name, redirect_finder
from nslint.backends.releases import BackendRelease, pin_before
from nslint.files.toml import Table
from nslint.model.installs import Install
from nslint.model.names import underscored
from nslint.model.paths import basename, is_within, join, parent, prefix, relative


def read_editable(project: Project, table: Table, name: str, root: str, files: Mapping[str, str]) -> Install | None:
    """Return the editable install, or None where the editable build fails though the wheel builds."""
    includes = table.strings("includes") or []
    packages, modules = _packages_and_modules(project, includes, root)
    folder_globs = (pattern.removesuffix("/*") for pattern in includes if pattern.endswith("/*"))
    if (packages and modules) or any(project.tree.is_dir(project.path(folder)) for folder in folder_globs):
        return None

    served = tuple(package.replace(".", "/") for package in packages)
    copies = {
        path: file
        for path, file in files.items()
        if not path.endswith((".py", ".pyc", ".pyo")) and not path.startswith(served)
    }
    if table.string("editable-backend") == "editables" and (targets := _redirected(project, root, packages, modules)):
        finder = redirect_finder(project.tree, targets)
        return finder and editable_install(_pth_name(project, name), (finder,), copies)
    return editable_install(_pth_name(project, name), path_lines([root]), copies)


def _redirected(project: Project, root: str, packages: list[str], modules: list[str]) -> dict[str, str]:
    """Map each top-level name that the `editables` finder serves to its folder or file."""
    targets = {package: join(root, package) for package in packages if "/" not in package}
    for module in modules:
        file = join(root, f"{module}.py")
        if project.tree.is_file(file):
            targets[module] = file
    return targets


def _pth_name(project: Project, name: str) -> str:
    return f"{underscored(name)}.pth" if pin_before(project, BackendRelease("pdm-backend", "2.5")) else pth_name(name)


def _packages_and_modules(project: Project, includes: list[str], root: str) -> tuple[list[str], list[str]]:
    """What the editable build takes the project to hold: regular packages, as paths from the root, and modules."""
    tree = project.tree

    def packages_in(top: str) -> list[str]:
        inits = [path for path in tree.walk(top) if path.endswith("/__init__.py") and is_within(path, root)]
        reached = reached_by_walk(inits, top, lambda folder: "." in basename(folder))
        return [relative(parent(init), root) for init in reached]

    if not includes:
        packages = [package for package in packages_in(root) if package != "." and not is_within(package, "tests")]
        return packages, [] if packages else [name[:-3] for name in tree.listdir(root).files if name.endswith(".py")]
    packages, modules = [], []
    for pattern in includes:
        folder = project.path(pattern)
        if tree.is_dir(folder):
            packages += packages_in(folder)
            continue
        for path in glob(tree, project.folder, pattern, like_shell=True):
            if path.endswith(".py") and parent(path) == project.folder:
                modules.append(path[len(prefix(project.folder)) : -3])
    return packages, modules
