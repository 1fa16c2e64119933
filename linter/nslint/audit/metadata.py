"""The files that describe a built distribution: METADATA or PKG-INFO, entry_points.txt and RECORD."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from nslint.backends.metadata import entry_point, import_names
from nslint.files.tree import Tree
from nslint.model.distribution import EntryPoint, Metadata
from nslint.model.errors import FileError

_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_HEADER = re.compile(
    r"^(name|version|requires-dist|import-name|import-namespace):(.*(?:\n[ \t].*)*)", re.IGNORECASE | re.MULTILINE
)
_FOR_AN_EXTRA = re.compile(r";.*(?:\bextra\s*==|==\s*extra\b)")


class Recorded(NamedTuple):
    """What RECORD says of a file. Either may be empty."""

    digest: str = ""  # `sha256=...`
    size: str = ""


def parse_metadata(data: bytes, path: str) -> Metadata:
    """Only five headers matter, and `email` would take longer over the rest than all else in an audit."""
    fields: dict[str, list[str]] = {}
    for key, value in _HEADER.findall(_END_OF_HEADERS.split(data, 1)[0].decode("utf-8-sig", "replace")):
        fields.setdefault(key.lower(), []).append(" ".join(value.split()))
    if not fields.get("name", [""])[0]:
        raise FileError(path, "the file has no Name field")
    names = fields.get("import-name")
    return Metadata(
        name=fields["name"][0],
        version=next(iter(fields.get("version", ())), None),
        requires=tuple(each for each in fields.get("requires-dist", ()) if not _FOR_AN_EXTRA.search(each)),
        has_extras=any(map(_FOR_AN_EXTRA.search, fields.get("requires-dist", ()))),
        import_names=import_names(names and [name for name in names if name]),  # one empty field says "none"
        import_namespaces=import_names(fields.get("import-namespace")),
    )


def read_metadata_folder(tree: Tree, folder: str) -> Metadata:
    """From a `.dist-info` or `.egg-info` folder."""
    path = f"{folder}/{'METADATA' if folder.endswith('.dist-info') else 'PKG-INFO'}"
    metadata = parse_metadata(tree.read(path), path)
    # An egg's requirements have a section for each `extra:marker`.
    requires = [
        f"{line}; {section[1:]}" if section else line
        for section, line in _sections(tree, f"{folder}/requires.txt")
        if section[:1] in ("", ":")
    ]
    return metadata._replace(
        requires=metadata.requires or tuple(requires),
        entry_points=tuple(_entry_points(tree, f"{folder}/entry_points.txt")),
    )


def parse_record(data: bytes, path: str) -> dict[str, Recorded]:
    """The files that a RECORD lists, without bytecode caches."""
    try:
        rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True)
    except UnicodeDecodeError as error:
        raise FileError(path, "the file is not UTF-8 text", data.count(b"\n", 0, error.start) + 1) from None
    files = {}
    try:
        for row in rows:
            if len(row) == 3:
                if "__pycache__" not in row[0]:
                    files[row[0].replace("\\", "/").removeprefix("./")] = Recorded(row[1], row[2])
            elif "".join(row).strip():
                raise csv.Error(f"a row has a path, a hash and a size, but this one has {len(row)} field(s)")
    except csv.Error as error:
        raise FileError(path, f"the file is not a valid RECORD: {error}", rows.line_num) from None
    return files


def _entry_points(tree: Tree, path: str) -> Iterator[EntryPoint]:
    for group, line in _sections(tree, path):
        name, equals, target = line.partition("=")
        if equals:
            yield entry_point(group, name.strip(), target, path)


def _sections(tree: Tree, path: str) -> Iterator[tuple[str, str]]:
    """Each line of a file, if there is one, with the `[section]` that it stands in."""
    section = ""
    for line in map(str.strip, tree.text(path).splitlines() if tree.is_file(path) else ()):
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1].strip()
        elif line and not line.startswith(("#", ";")):
            yield section, line
