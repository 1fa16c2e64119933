"""Real `.pth` and `.start` files, read as `site` reads them, but with none of their code run."""

from __future__ import annotations

import ast
import codecs
import re
from collections.abc import Callable, Container
from typing import NamedTuple

from nslint.files.tree import Tree
from nslint.model.distribution import Doubt
from nslint.model.errors import FileError
from nslint.model.installs import Line, NamespaceLine, PathLine, UnknownLine
from nslint.model.paths import basename, join

STARTUP_SUFFIXES = (".pth", ".start")

_ONE_MODULE = re.compile(r"import\s+(\w+)\s*(?:;\s*\1\.\w+\(\))?|(\w+):\w+")
_NAMESPACE = re.compile(r"import sys, ?\w+, ?os;.*?\bp = os\.path\.join\((.+?), \*\(([^()]+)\)\)")
# Start-up code that is widely installed and leaves the search for other packages alone.
_HARMLESS = re.compile(
    r"\b(?:_distutils_hack|_virtualenv|pywin32_bootstrap|pip_system_certs|coverage|COV_CORE_SOURCE"
    r"|COLOREDLOGS_AUTO_INSTALL|PYTHONHUNTER|PYTHONMANHOLE)\b"
)
_TOUCHES_IMPORTS = re.compile(r"\b(?:sys\.path|meta_path|path_hooks|sys\.modules|addsitedir)\b")
_SHOWN_LENGTH = 100


class Site(NamedTuple):
    """The site-packages that start-up files stand in: a real one, or a wheel's."""

    tree: Tree
    release: tuple[int, ...]  # of its Python
    names: Container[str]  # of the files in it
    locate: Callable[[str], str]  # the tree path that a path line means
    read_finder: Callable[[str], tuple[Line, ...] | None]


class StartupFile(NamedTuple):
    path: str
    lines: tuple[Line, ...] = ()
    missing: tuple[str, ...] = ()  # the folders of path lines that Python skips
    doubts: tuple[Doubt, ...] = ()


def read_startup_file(site: Site, path: str) -> StartupFile:
    starts = site.release >= (3, 15)  # PEP 829
    is_start = path.endswith(".start")
    if is_start and not starts:
        return StartupFile(path)
    runs_imports = not (starts and basename(path).removesuffix(".pth") + ".start" in site.names)
    lines: list[Line] = []
    missing, doubts = [], []
    try:
        texts = site.tree.text(path).splitlines()
    except FileError as error:
        return StartupFile(path, doubts=(Doubt(path, error.line, error.reason, error.hint),))
    if site.release < (3, 12, 4) and site.tree.read(path).startswith(codecs.BOM_UTF8):
        reason = "the file starts with a byte order mark, so Python before 3.12.4 skips its first line"
        doubts.append(Doubt(path, 1, reason, "save it as UTF-8 without one"))
        texts[:1] = [""]
    for number, raw in enumerate(texts, 1):
        text = raw.strip() if starts else raw.rstrip()
        if not text or text.startswith("#"):
            continue
        try:
            if is_start or text.startswith(("import ", "import\t")):
                lines += _effect_of_code(site, text, path, number) if is_start or runs_imports else ()
            elif site.tree.is_dir(folder := site.locate(text)):
                lines.append(PathLine(folder))
            elif site.tree.is_file(folder):
                raise FileError(path, f"it puts the archive {folder} on sys.path, which nslint has not read", number)
            else:
                missing.append(folder)
        except FileError as error:
            lines.append(UnknownLine(text))
            doubts.append(Doubt(error.path, error.line, error.reason, error.hint))
    return StartupFile(path, tuple(lines), tuple(missing), tuple(doubts))


def _effect_of_code(site: Site, text: str, path: str, number: int) -> tuple[Line, ...]:
    if (match := _NAMESPACE.match(text)) and (line := _namespace_line(site, *match.groups())):
        return (line,)
    if (match := _ONE_MODULE.fullmatch(text)) and (lines := site.read_finder(match[1] or match[2])) is not None:
        return lines
    if _HARMLESS.search(text) and not _TOUCHES_IMPORTS.search(text):
        return ()
    shown = text if len(text) <= _SHOWN_LENGTH else text[:_SHOWN_LENGTH] + "..."
    raise FileError(path, f"this start-up line is not understood, and may change what imports: {shown}", number)


def _namespace_line(site: Site, root: str, quoted_parts: str) -> NamespaceLine | None:
    """A `-nspkg.pth` line joins the parts of a name to site-packages or, in an editable install, to a quoted folder."""
    parts = re.findall(r"'(\w+)'", quoted_parts)
    if root.endswith("f_locals['sitedir']"):
        return NamespaceLine(".".join(parts), None)
    try:
        return NamespaceLine(".".join(parts), join(site.locate(str(ast.literal_eval(root))), *parts))
    except (ValueError, TypeError, SyntaxError):
        return None
