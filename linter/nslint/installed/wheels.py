"""A wheel as a distribution. Paths are those within the archive."""

from __future__ import annotations

from nslint.files.tree import Tree
from nslint.installed.metadata import parse_record, read_metadata_folder
from nslint.installed.startup import STARTUP_SUFFIXES, Site, StartupFile, read_startup_file
from nslint.model.distribution import Distribution, Doubt
from nslint.model.errors import FileError
from nslint.model.installs import Install, PthFile
from nslint.model.names import module_name
from nslint.model.paths import ROOT, join, leaves_tree
from nslint.model.settings import PythonVersion

_SITE_SCHEMES = ("purelib", "platlib")


def read_wheel(tree: Tree, python: PythonVersion) -> Distribution:
    infos = sorted(name for name in tree.listdir(ROOT).folders if name.endswith(".dist-info"))
    if len(infos) != 1:
        raise FileError(ROOT, f"a wheel has one .dist-info folder, but this archive has {len(infos)}")
    metadata = read_metadata_folder(tree, infos[0])
    record = f"{infos[0]}/RECORD"
    recorded = parse_record(tree.read(record), record)
    files, roots = _files_and_roots(tree, infos[0])
    startup = _startup_files(tree, python, files, roots)

    doubts: list[Doubt] = []
    for file in startup.values():
        doubts += file.doubts
        for folder in filter(leaves_tree, file.missing):
            doubts.append(Doubt(file.path, 1, f"it puts {folder} on sys.path, which is outside the wheel"))
    if absent := [path for path in recorded if not tree.is_file(path) and module_name(path)]:
        doubts.append(Doubt(record, tree.line_of(record, absent[0]), f"it lists {absent[0]}, which the wheel lacks"))
    return Distribution(
        path=ROOT,
        backend="wheel",
        project_file=record,
        metadata=metadata,
        files=files,
        installs={"wheel": Install(files, tuple(PthFile(name, file.lines) for name, file in startup.items()))},
        source_roots=tuple(roots),
        doubts=tuple(doubts),
    )


def _files_and_roots(tree: Tree, info: str) -> tuple[dict[str, str], list[str]]:
    """Return the archive's members by their path in site-packages, and the folders that are unpacked there."""
    files, roots = {}, {ROOT}
    for member in tree.walk(ROOT):
        top, _, rest = member.partition("/")
        if top.endswith(".data") and rest:
            scheme, _, target = rest.partition("/")
            if scheme in _SITE_SCHEMES and target:
                files[target] = member
                roots.add(f"{top}/{scheme}")
        elif top != info:
            files[member] = member
    return files, sorted(roots)


def _startup_files(
    tree: Tree, python: PythonVersion, files: dict[str, str], roots: list[str]
) -> dict[str, StartupFile]:
    def locate(text: str) -> str:
        places = [join(root, text) for root in roots]
        return next(filter(tree.is_dir, places), places[0])

    site = Site(tree, (*python, 99), files, locate, lambda module: None)
    names = [name for name in files if name.endswith(STARTUP_SUFFIXES) and "/" not in name]
    return {name: read_startup_file(site, files[name]) for name in names}
