"""A zip or tar archive as a tree, read in place. Nothing is written to the disk."""

from __future__ import annotations

import gzip
import io
import os
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from nslint.files.disk import too_large
from nslint.files.links import linked_tree
from nslint.files.tree import ListedTree, Tree
from nslint.model.errors import FileError, NslintError
from nslint.model.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_MEMBERS, MAX_FILE_BYTES
from nslint.model.paths import leaves_tree, parent

_KEPT_BYTES = 128 * 1024 * 1024  # of a tar's members, in memory: going back in a gzip stream means starting over
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile, tarfile.TarError)
_ZIP_ENTRY = b"PK\x01\x02"


class _Refused(Exception):
    pass


def archive_tree(location: str, path: str) -> Tree:
    """The members of the archive at `location`, which messages call `path`."""
    if not os.path.isfile(location):
        raise NslintError(f"{path}: there is no such file")
    try:
        _check_limits(0, os.path.getsize(location))
        return _zip_tree(location) if location.lower().endswith((".whl", ".zip")) else _tar_tree(location)
    except _Refused as refusal:
        raise NslintError(f"{path}: {refusal}") from None
    except _DAMAGE as error:
        raise NslintError(f"{path}: the archive cannot be read: {error}") from None


def _check_limits(members: int, size: int) -> None:
    if members > MAX_ARCHIVE_MEMBERS:
        raise _Refused(f"the archive has more than {MAX_ARCHIVE_MEMBERS:,} members, which is the limit")
    if size > MAX_ARCHIVE_BYTES:
        raise _Refused(f"the archive holds more than {MAX_ARCHIVE_BYTES // 2**30} GiB, which is the limit")


def _member_path(name: str) -> str:
    path = posixpath.normpath(name)
    if leaves_tree(path):
        raise _Refused(f"the member {name!r} lies outside the archive, so installers refuse it")
    return path


class _Reopened(io.RawIOBase):
    """A file that is open only while it is read: a run may hold more archives than it has descriptors."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._position = 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        start = os.path.getsize(self._location) if whence == os.SEEK_END else self._position if whence else 0
        if start + offset < 0:
            raise OSError("it is cut short")
        self._position = start + offset
        return self._position

    def read(self, size: int = -1) -> bytes:
        with open(self._location, "rb") as file:
            file.seek(self._position)
            data = file.read(size)
        self._position += len(data)
        # zipfile reads its list of members in one piece. Counting them here spares the seconds that parsing takes.
        if data.startswith(_ZIP_ENTRY):
            _check_limits(data.count(_ZIP_ENTRY), 0)
        return data


class _Bounded(gzip.GzipFile):
    """tarfile reads a header whole, at whatever size the header claims."""

    header_bytes = 0  # of the next member, so far

    def read_member(self, entry: tarfile.TarInfo) -> bytes:
        self.seek(entry.offset_data)
        return super().read(entry.size)

    def read(self, size: int | None = -1) -> bytes:
        self.header_bytes += size or 0
        if self.header_bytes > MAX_FILE_BYTES:
            raise _Refused(f"a header in the archive is larger than {MAX_FILE_BYTES // 2**20} MiB, which is the limit")
        return super().read(size)


@contextmanager
def _reading(path: str, size: int) -> Iterator[None]:
    if size > MAX_FILE_BYTES:
        raise too_large(path)
    try:
        yield
    except _DAMAGE as error:
        raise FileError(path, f"the member cannot be read: {error}") from None


def _zip_tree(location: str) -> Tree:
    archive = zipfile.ZipFile(_Reopened(location))
    entries = archive.infolist()
    _check_limits(len(entries), sum(entry.file_size for entry in entries))
    members = {_member_path(entry.filename): entry for entry in entries if not entry.filename.endswith("/")}
    # For other methods zipfile puts no bound on what one block unpacks to.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise _Refused("the archive is compressed by another method than deflate, which PyPI does not accept either")

    def read(path: str) -> bytes:
        with _reading(path, members[path].file_size), archive.open(members[path]) as file:
            return file.read(MAX_FILE_BYTES + 1)

    return ListedTree(members, read)


def _tar_tree(location: str) -> Tree:
    stream = _Bounded(fileobj=_Reopened(location), mode="rb")
    members: dict[str, tarfile.TarInfo] = {}
    links: dict[str, str] = {}
    kept: dict[str, bytes] = {}
    size = 0

    def read(path: str) -> bytes:
        if path in kept:
            return kept[path]
        with _reading(path, members[path].size):
            return stream.read_member(members[path])

    for count, entry in enumerate(tarfile.TarFile(fileobj=stream), 1):
        stream.header_bytes = 0
        size += entry.size
        _check_limits(count, max(size, entry.offset_data))
        path = _member_path(entry.name)
        if entry.issym():
            links[path] = entry.linkname
        elif entry.islnk():
            links[path] = posixpath.relpath(_member_path(entry.linkname), parent(path))
        elif entry.isfile():
            members[path] = entry
            kept.pop(path, None)
            if entry.size <= MAX_FILE_BYTES and size <= _KEPT_BYTES:
                kept[path] = stream.read_member(entry)
    return linked_tree(list(members), links, read, {}, from_git=False)
