"""The objects of one repository, through one `git cat-file` that starts when it is first needed."""

from __future__ import annotations

import os
import re
import subprocess
import weakref
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nslint.files.disk import size_limit, too_large
from nslint.files.git import GitError, start_git
from nslint.model.limits import MAX_LIST_BYTES

_WITHOUT_FILTER = "In CI, clone without --filter."


class TreeEntry(NamedTuple):
    mode: str
    name: str  # of its object

    @property
    def is_folder(self) -> bool:
        return self.mode == "40000"


class GitObjects:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, name: str, path: str) -> bytes:
        """A file's contents. Errors call it `path`."""
        found = self._fetch(name, b"blob", path, size_limit(path))
        if found is None:
            raise GitError(f"{path}: git does not have this file's contents", _WITHOUT_FILTER)
        return found[1]

    def listing(self, name: str) -> dict[str, TreeEntry]:
        """What is directly in a folder, which `name` gives in any way that git understands."""
        found = self._fetch(name, b"tree", name, MAX_LIST_BYTES)
        if found is None:
            raise GitError(f"git does not have the folder {name}", _WITHOUT_FILTER)
        own_name, data = found
        entries = re.findall(rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % (len(own_name) // 2), data)
        return {os.fsdecode(file): TreeEntry(mode.decode(), digest.hex()) for mode, file, digest in entries}

    def _fetch(self, name: str, kind: bytes, path: str, limit: int) -> tuple[bytes, bytes] | None:
        """An object's full name and its contents."""
        if self._process is None:
            self._process = start_git(self._folder, "cat-file", "--batch")
            weakref.finalize(self, _stop, self._process)
        questions, answers = self._process.stdin, self._process.stdout
        assert questions and answers
        with suppress(OSError):  # if git has gone, the missing answer says so
            os.write(questions.fileno(), f"{name}\n".encode())
        header = answers.readline().split()
        if header[1:2] == [kind] and int(header[2]) <= limit:
            return header[0], answers.read(int(header[2]) + 1)[:-1]
        _stop(self._process)  # an answer may be left unread
        self._process = None
        if header[1:2] == [kind]:
            raise too_large(path, limit)
        return None


def _stop(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()
