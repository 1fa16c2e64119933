"""Real `.pth` and `.start` files, read as `site` reads them, but with none of their code run."""

from __future__ import annotations

import ast
import codecs
import locale
import os
import re
import stat
import sys
from collections.abc import Callable, Container
from functools import partial
from typing import NamedTuple

from nslint.files.disk_tree import DiskTree
from nslint.files.tree import Tree
from nslint.installed.finders import read_finder
from nslint.installed.layout import SiteDirectory, Stack
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError
from nslint.model.installs import NamespaceLine, PathLine, PthLine, UnknownLine
from nslint.model.paths import basename, join
from nslint.pysource.import_hooks import names_import_system

STARTUP_SUFFIXES = (".pth", ".start")

_ONE_MODULE = re.compile(r"import\s+(\w+)\s*(?:;\s*\1\.\w+\(\))?|(\w+):\w+")
_NAMESPACE = re.compile(r"import sys, ?\w+, ?os;.*?\bp = os\.path\.join\((.+?), \*\(([^()]+)\)\)")
# Start-up code that is widely installed and leaves the search for other packages alone.
_HARMLESS = re.compile(
    r"\b(?:_distutils_hack|_virtualenv|pywin32_bootstrap|pip_system_certs|coverage|COV_CORE_SOURCE"
    r"|COLOREDLOGS_AUTO_INSTALL|PYTHONHUNTER|PYTHONMANHOLE)\b"
)
_SHOWN_LENGTH = 100
_READS_UTF8 = (3, 12, 4)  # earlier releases read a `.pth` file in the locale's encoding alone
_HAS_START_FILES = (3, 15)  # PEP 829
# The first release of each Python that skips hidden `.pth` files; all later ones do.
_SKIPS_HIDDEN = {(3, 8): 19, (3, 9): 19, (3, 10): 14, (3, 11): 8, (3, 12): 2}
_ASCII_ADVICE = "use Python 3.13 or later, or keep the project in a folder whose path is ASCII"


class Site(NamedTuple):
    """The site-packages that start-up files stand in: a real one, or a wheel's."""

    tree: Tree
    release: tuple[int, ...]  # of its Python
    names: Container[str]  # of the files in it
    locate: Callable[[str], str]  # the tree path that a path line means
    read_finder: Callable[[str], tuple[PthLine, ...] | None]
    locale_encoding: str | None = "utf-8"  # of its Python; None for the code page of another machine's Windows


class StartupFile(NamedTuple):
    path: str
    lines: tuple[PthLine, ...] = ()
    missing: tuple[str, ...] = ()  # the folders of path lines that Python skips, as they are not there
    doubts: tuple[Doubt, ...] = ()  # one for each `UnknownLine`, and for each line or file that is skipped unasked


def read_startup_files(
    tree: DiskTree, stack: Stack, directory: SiteDirectory, *, from_working_directory: bool = False
) -> dict[str, StartupFile]:
    """Read the start-up files of a real folder of packages, by name.

    `from_working_directory` says that Python is started in the tree's base.
    """
    names = tree.listdir(directory.path).files if directory.reads_pth_files else frozenset()
    site = Site(
        tree,
        stack.release,
        names,
        partial(tree.path, directory.path),
        partial(read_finder, tree, directory.path, from_working_directory=from_working_directory),
        _locale_encoding(stack.python.is_windows),
    )
    paths = {name: join(directory.path, name) for name in sorted(names) if name.endswith(STARTUP_SUFFIXES)}
    return {name: _if_hidden(tree, stack, path) or read_startup_file(site, path) for name, path in paths.items()}


def _locale_encoding(is_windows: bool) -> str | None:
    if is_windows != (os.name == "nt"):
        return None if is_windows else "utf-8"
    if sys.version_info >= (3, 11):
        return locale.getencoding()
    return locale.getpreferredencoding(do_setlocale=False)


def _if_hidden(tree: DiskTree, stack: Stack, path: str) -> StartupFile | None:
    """Return a start-up file without lines if Python skips it for being hidden, and otherwise None."""
    if stack.release[:2] < (3, 8) or stack.release[2] < _SKIPS_HIDDEN.get(stack.release[:2], 0):
        return None
    if basename(path).startswith("."):
        return StartupFile(path)
    status = os.lstat(tree.location(path))
    flags, attributes = getattr(status, "st_flags", 0), getattr(status, "st_file_attributes", 0)
    if flags & stat.UF_HIDDEN or attributes & stat.FILE_ATTRIBUTE_HIDDEN:
        doubt = Doubt(path, 1, "the file is flagged as hidden, so Python skips it", "clear the flag")
        return StartupFile(path, doubts=(doubt,))
    return None


def read_startup_file(site: Site, path: str) -> StartupFile:
    if path.endswith(".start") and site.release < _HAS_START_FILES:
        return StartupFile(path)
    try:
        data = site.tree.read(path)
        encoding = _encoding_of(site, data)
        texts = _decoded(data, encoding, path).splitlines()
    except FileError as error:
        return _not_understood(path, "", error)
    lines: list[PthLine] = []
    missing: list[str] = []
    doubts = []
    if site.release < _READS_UTF8 and data.startswith(codecs.BOM_UTF8):
        reason = "the file starts with a byte order mark, so Python before 3.12.4 skips its first line"
        doubts.append(Doubt(path, 1, reason, "save it without one"))
        texts[:1] = [""]
    for number, raw in enumerate(texts, 1):
        text = raw.strip() if site.release >= _HAS_START_FILES else raw.rstrip()
        try:
            part = _read_line(site, text, encoding, path, number)
        except FileError as error:
            part = _not_understood(path, text, error)
        lines += part.lines
        missing += part.missing
        doubts += part.doubts
    return StartupFile(path, tuple(lines), tuple(missing), tuple(doubts))


def _encoding_of(site: Site, data: bytes) -> str | None:
    """Return the encoding in which `site.addpackage` reads a start-up file."""
    is_utf8 = data.decode(errors="ignore").encode() == data
    return "utf-8-sig" if is_utf8 and site.release >= _READS_UTF8 else site.locale_encoding


def _decoded(data: bytes, encoding: str | None, path: str) -> str:
    """Decode a start-up file. Under an unknown code page, only the lines that are ASCII stay readable."""
    try:
        return data.decode(encoding) if encoding else data.decode("ascii", "replace")
    except UnicodeDecodeError as error:
        reason = f"the file is not {error.encoding} text, so this Python stops at start-up"
        raise FileError(path, reason, data.count(b"\n", 0, error.start) + 1, _ASCII_ADVICE) from None


def _read_line(site: Site, text: str, encoding: str | None, path: str, number: int) -> StartupFile:
    """Return what one line does, as a start-up file that has only that line."""
    if not text or text.startswith("#"):
        return StartupFile(path)
    if encoding is None and not text.isascii():
        reason = (
            "this line is not ASCII, and its Python reads it in the code page of its Windows, which cannot be known "
            "here. If the line was written in another encoding, Python skips it"
        )
        raise FileError(path, reason, number, "run nslint on that Windows")
    if path.endswith(".start") or text.startswith(("import ", "import\t")):
        return StartupFile(path, _effect_of_code(site, text, path, number))
    folder = site.locate(text)
    if site.tree.is_dir(folder):
        return StartupFile(path, (PathLine(folder),))
    if site.tree.is_file(folder):
        raise FileError(path, f"it puts the archive {folder} on sys.path, which nslint has not read", number)
    as_utf8 = text.encode(encoding).decode(errors="replace") if encoding and not text.isascii() else None
    if as_utf8 and site.tree.is_dir(site.locate(as_utf8)):
        reason = f"this line is written in UTF-8, but this Python reads it as {encoding}, and so skips it"
        return StartupFile(path, doubts=(Doubt(path, number, reason, _ASCII_ADVICE),))
    return StartupFile(path, missing=(folder,))


def _not_understood(path: str, text: str, error: FileError) -> StartupFile:
    return StartupFile(path, (UnknownLine(text),), doubts=(Doubt(error.path, error.line, error.reason, error.hint),))


def _effect_of_code(site: Site, text: str, path: str, number: int) -> tuple[PthLine, ...]:
    start_file = basename(path).removesuffix(".pth") + ".start"
    if site.release >= _HAS_START_FILES and path.endswith(".pth") and start_file in site.names:
        return ()  # the `.start` file takes the place of these lines
    if (match := _NAMESPACE.match(text)) and (line := _namespace_line(site, *match.groups())):
        return (line,)
    if (match := _ONE_MODULE.fullmatch(text)) and (lines := site.read_finder(match[1] or match[2])) is not None:
        return lines
    if _HARMLESS.search(text) and not names_import_system(text):
        return ()
    shown = text if len(text) <= _SHOWN_LENGTH else text[:_SHOWN_LENGTH] + "..."
    raise FileError(path, f"this start-up line is not understood, and may change what imports: {shown}", number)


def _namespace_line(site: Site, root: str, quoted_parts: str) -> NamespaceLine | None:
    """Read a `-nspkg.pth` line. It joins the parts of a name to site-packages, or to an editable's folder."""
    parts = re.findall(r"'(\w+)'", quoted_parts)
    if root.endswith("f_locals['sitedir']"):
        return NamespaceLine(".".join(parts), None)
    try:
        return NamespaceLine(".".join(parts), join(site.locate(str(ast.literal_eval(root))), *parts))
    except (ValueError, TypeError, SyntaxError):
        return None
