"""What each way of installing leaves in site-packages."""

from __future__ import annotations

from collections.abc import Mapping

from nslint.backends.project import Project
from nslint.backends.releases import Release, pin_before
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
    is_static = _is_simple(layout) or pin_before(project, Release("setuptools", "64"))
    return {
        "wheel": wheel,
        "editable": editable(static if is_static else _finder(project, layout, stem)),
        "compat": editable(static),
        "strict": editable(LinkTree(built)),
    }


def _name_in_files(project: Project, name: str) -> str:
    """It decides the order of `.pth` files. Older releases kept capitals and dots."""
    kept = name.replace("-", "_")
    if kept != underscored(name) and pin_before(project, Release("setuptools", "75.8.1")):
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
    tree = project.tree
    names = _packages(layout) + [name for name in layout.modules + layout.extensions if "." not in name]
    folders = {name: layout.folder(name) for name in sorted(names)}
    mapping: dict[str, str] = {}
    for name, folder in folders.items():  # those above a name come before it
        if not any(folder == folder_of(name, {above: mapping[above]}) for above in lineage(name) if above in mapping):
            mapping[name] = folder
    namespaces: dict[str, tuple[str, ...]] = {}
    for name in layout.packages:
        mapped = mapping.get(name) or folder_of(name, mapping)
        if mapped and not tree.is_file(prefix(mapped) + "__init__.py") and tree.is_dir(mapped):
            namespaces[name] = (mapped,)
    for name in mapping:
        unmapped = [above for above in lineage(name)[:-1] if above not in mapping or not tree.is_dir(mapping[above])]
        namespaces.update(dict.fromkeys(unmapped, ()))
    # For one that lies above all that is mapped, setuptools writes a relative path, which leads nowhere.
    legacy = {name: mapped for name in layout.declared_namespaces if (mapped := folder_of(name, mapping))}
    return MappingFinder(mapping | legacy, namespaces, f"__editable__.{stem}.finder.__path_hook__")
