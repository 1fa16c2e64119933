"""The files that describe a built distribution: METADATA or PKG-INFO, entry_points.txt and RECORD."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nslint.backends.metadata import entry_point, import_names, python_specifiers
from nslint.files.tree import Tree, decoded
from nslint.model.distribution import EntryPoint, Metadata
from nslint.model.errors import FileError
from nslint.model.names import normalise

_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_EXTRA_CLAUSE = re.compile(r"""\bextra ?== ?["']([^"']*)["']|["']([^"']*)["'] ?== ?extra\b""")
# How backends end a marker for an extra: `extra == "x"`, alone or after `and`.
_LAST_EXTRA_CLAUSE = re.compile(r"""(?:^| and )extra ?== ?["'][^"']*["']$""")


class Recorded(NamedTuple):
    """What RECORD says of a file. Either may be empty."""

    digest: str = ""  # `sha256=...`
    size: str = ""


def parse_metadata(data: bytes, path: str) -> Metadata:
    """Read METADATA or PKG-INFO. `packaging.metadata` would take longer to import than `why` does in all."""
    from email.parser import HeaderParser  # slow to import, and many answers read no metadata

    headers = _END_OF_HEADERS.split(data, 1)[0].decode("utf-8-sig", "replace")
    fields: dict[str, list[str]] = {}
    for key, value in HeaderParser().parsestr(headers).items():
        fields.setdefault(key.lower(), []).append(" ".join(value.split()))
    if not fields.get("name", [""])[0]:
        raise FileError(path, "the file has no Name field")
    names = fields.get("import-name")
    by_extra = _by_extra(fields.get("requires-dist", ()))
    requires = by_extra.pop("", ())
    return Metadata(
        name=fields["name"][0],
        version=next(iter(fields.get("version", ())), None),
        requires=requires,
        has_extras=bool(by_extra),
        import_names=import_names(names and [name for name in names if name]),  # one empty field says "none"
        import_namespaces=import_names(fields.get("import-namespace")),
        extras={normalise(name): () for name in fields.get("provides-extra", ())} | by_extra,
        classifiers=tuple(fields.get("classifier", ())),
        requires_python=python_specifiers(next(iter(fields.get("requires-python", ())), None)),
    )


def read_metadata_folder(tree: Tree, folder: str) -> Metadata:
    """Read the metadata, requirements and entry points of a `.dist-info` or `.egg-info` folder."""
    path = f"{folder}/{'METADATA' if folder.endswith('.dist-info') else 'PKG-INFO'}"
    metadata = parse_metadata(tree.read(path), path)
    by_extra = _egg_requirements(tree, f"{folder}/requires.txt")
    requires = by_extra.pop("", ())
    return metadata._replace(
        requires=metadata.requires or requires,
        extras={**metadata.extras, **by_extra},
        entry_points=tuple(_entry_points(tree, f"{folder}/entry_points.txt")),
    )


def _by_extra(requirements: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The requirements of each extra, without the clause that names it. Those of no extra come under `""`."""
    grouped: dict[str, list[str]] = {}
    for requirement in requirements:
        wanted, _, marker = (part.strip() for part in requirement.rpartition(";"))
        extras = [normalise(left or right) for left, right in _EXTRA_CLAUSE.findall(marker)] if wanted else []
        if extras:
            rest = _LAST_EXTRA_CLAUSE.sub("", marker)
            # A marker of another shape is dropped whole, so that the requirement counts on every platform.
            requirement = f"{wanted} ; {rest}" if rest and not _EXTRA_CLAUSE.search(rest) else wanted
        for extra in extras or [""]:
            grouped.setdefault(extra, []).append(requirement)
    return {extra: tuple(found) for extra, found in grouped.items()}


def _egg_requirements(tree: Tree, path: str) -> dict[str, tuple[str, ...]]:
    """Read the requirements of each extra from a requires.txt, which has a section for each `extra:marker`."""
    grouped: dict[str, list[str]] = {}
    for section, line in _sections(tree, path):
        extra, _, marker = section.partition(":")
        grouped.setdefault(normalise(extra), []).append(f"{line}; {marker}" if marker else line)
    return {extra: tuple(found) for extra, found in grouped.items()}


def parse_record(data: bytes, path: str) -> dict[str, Recorded]:
    """The files that a RECORD lists, without bytecode caches."""
    rows = csv.reader(io.StringIO(decoded(data, path), newline=""), strict=True)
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
    """Yield (section, line) for each line of an INI-like file. A missing file has no lines."""
    if not tree.is_file(path):
        return
    section = ""
    for line in map(str.strip, tree.text(path).splitlines()):
        if line.startswith("[") and line.endswith("]"):
            section = line[1:-1].strip()
        elif line and not line.startswith(("#", ";")):
            yield section, line
