"""What each way of installing leaves in site-packages."""

from __future__ import annotations

from collections.abc import Mapping

from nslint.backends.project import Project
from nslint.backends.releases import BackendRelease, pin_before
from nslint.backends.setuptools.layout import PackageLayout, folder_of
from nslint.model.distribution import Metadata
from nslint.model.installs import Install, LinkTree, MappingFinder, Mode, NamespaceLine, PathLine, PthFile, PthLine
from nslint.model.names import lineage, parent_name, top_name, underscored
from nslint.model.paths import join, prefix


def predict_installs(
    project: Project, metadata: Metadata, layout: PackageLayout, built: Mapping[str, str]
) -> dict[Mode, Install]:
    version = metadata.version or "0"  # it never decides the order of `.pth` files
    stem = f"{_name_in_files(project, metadata.name)}-{version}"
    namespaces = layout.namespace_packages

    def editable(line: PthLine) -> Install:
        pins = tuple(NamespaceLine(name, join(layout.root, *name.split("."))) for name in namespaces)
        files = [PthFile(f"__editable__.{stem}.pth", (line,)), PthFile(f"{stem}-nspkg.pth", pins)]
        return Install(pth_files=tuple(file for file in files if file.lines))

    wheel = Install(built)
    if namespaces:
        dropped = {name.replace(".", "/") + "/__init__.py" for name in namespaces}
        pth = "{}-{}-py{}.{}-nspkg.pth".format(metadata.name.replace("-", "_"), version, *project.python)
        wheel = Install(
            {path: source for path, source in built.items() if path not in dropped},
            (PthFile(pth, tuple(NamespaceLine(name, None) for name in namespaces)),),
        )
    static = PathLine(layout.root)
    # Before it had editable wheels, `setup.py develop` put the folder on the path, whatever the layout.
    is_static = _is_simple(layout) or pin_before(project, BackendRelease("setuptools", "64"))
    return {
        "wheel": wheel,
        "editable": editable(static if is_static else _finder(project, layout, stem)),
        "compat": editable(static),
        "strict": editable(LinkTree(built)),
    }


def _name_in_files(project: Project, name: str) -> str:
    """Return a project's name as its `.pth` files spell it. Older releases kept capitals and dots."""
    kept = name.replace("-", "_")
    if kept != underscored(name) and pin_before(project, BackendRelease("setuptools", "75.8.1")):
        return kept
    return underscored(name)


def _packages(layout: PackageLayout) -> list[str]:
    return layout.packages + [parent_name(name) for name in layout.modules + layout.extensions if "." in name]


def _is_simple(layout: PackageLayout) -> bool:
    """setuptools' test for a plain path line, which packages that all lie below one unlisted name do not pass."""
    packages = _packages(layout)
    spread = len(set(map(top_name, packages))) != 1 or any("." not in name for name in packages)
    return set(layout.package_dir) == {""} and spread


def _finder(project: Project, layout: PackageLayout, stem: str) -> MappingFinder:
    """Return the tables that setuptools writes into its editable finder."""
    tree = project.tree
    mapping = _mapping(layout)
    namespaces: dict[str, tuple[str, ...]] = {}
    for name in layout.packages:
        mapped = mapping.get(name) or folder_of(name, mapping)
        if mapped and not tree.is_file(prefix(mapped) + "__init__.py") and tree.is_dir(mapped):
            namespaces[name] = (mapped,)
    for name in mapping:
        for above in lineage(name)[:-1]:
            if above not in mapping or not tree.is_dir(mapping[above]):
                namespaces[above] = ()
    # For one that lies above all that is mapped, setuptools writes a relative path, which leads nowhere.
    legacy = {name: mapped for name in layout.declared_namespaces if (mapped := folder_of(name, mapping))}
    return MappingFinder(mapping | legacy, namespaces, f"__editable__.{stem}.finder.__path_hook__")


def _mapping(layout: PackageLayout) -> dict[str, str]:
    """Map each name to its folder, except for those whose folder follows from that of a name above."""
    names = _packages(layout) + [name for name in layout.modules + layout.extensions if "." not in name]
    mapping: dict[str, str] = {}
    for name in sorted(set(names)):  # those above a name come before it
        folder = layout.folder(name)
        if not any(folder == folder_of(name, {above: mapping[above]}) for above in lineage(name) if above in mapping):
            mapping[name] = folder
    return mapping
