"""The lines of one requirements file, as pip reads them."""

import codecs
import os
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = re.compile(r"(?:^|\s)#.*")
_FIRST_OPTION = re.compile(r"(?:^| )(?=-)")
_VARIABLE = re.compile(r"\$\{([A-Z0-9_]+)\}")
# pip goes by these marks, as in what PowerShell's `>` writes. UTF-32's come first, since they start with UTF-16's.
_ENCODING_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# pip also takes any unambiguous beginning of a long option.
_OPTIONS = {"-e": "--editable", "-r": "--requirement", "-C": "--config-settings"}


class RequirementsLine(NamedTuple):
    number: int
    text: str  # as it is written: a variable may hold a password, so messages never show its value
    target: str = ""  # a requirement, a path or a URL
    is_editable: bool = False
    editable_mode: str = ""  # setuptools' setting
    included: str = ""  # the file that `-r` names
    complaint: str = ""  # why pip refuses the line


def read_lines(data: bytes) -> Iterator[RequirementsLine]:
    # An encoding without a mark can differ from UTF-8 only in comments and in the names of folders.
    encoding = next((name for mark, name in _ENCODING_BY_MARK.items() if data.startswith(mark)), "utf-8-sig")
    text = data.decode(encoding, errors="replace")
    for number, line in _logical_lines(text):
        try:
            yield _parse(number, line)
        except ValueError as error:
            yield RequirementsLine(number, line, complaint=str(error).lower())


def unset_variable(text: str) -> str | None:
    """The first variable that is still in a parsed line. `${PWD}` does not count: it is wherever pip runs."""
    return next((name for name in _VARIABLE.findall(text) if name != "PWD"), None)


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    pieces: list[str] = []
    for number, line in enumerate([*text.splitlines(), ""], 1):
        is_comment = line.lstrip().startswith("#")
        if line.endswith("\\") and not is_comment:
            pieces.append(line.strip("\\"))
            continue
        if joined := _COMMENT.sub("", "".join(pieces) + ("" if is_comment else line)).strip():
            yield number - len(pieces), joined
        pieces.clear()


def _parse(number: int, text: str) -> RequirementsLine:
    target, *rest = _FIRST_OPTION.split(_VARIABLE.sub(_value, text), maxsplit=1)
    if target and not rest:
        return RequirementsLine(number, text, target)
    options = list(_options(rest[0])) if rest else []
    settings = dict(value.partition("=")[::2] for option, value in options if option == "--config-settings")
    first = dict(reversed(options))
    return RequirementsLine(
        number,
        text,
        target=target or first.get("--editable", ""),
        is_editable=not target and "--editable" in first,
        editable_mode=settings.get("editable_mode") or settings.get("editable-mode") or "",
        included="" if target or "--editable" in first else first.get("--requirement", ""),
    )


def _value(variable: re.Match[str]) -> str:
    return variable[0] if variable[1] == "PWD" else os.environ.get(variable[1]) or variable[0]


def _options(text: str) -> Iterator[tuple[str, str]]:
    """The options that matter here, by their long names, with their values. ValueError if a quote is not closed."""
    if text.startswith("--hash") and " -C" not in text and "--config" not in text:
        return  # a compiled file has thousands of these, and shlex is slow
    words = iter(shlex.split(text) if any(mark in text for mark in "\"'\\") else text.split())
    for word in words:
        name, value = word.partition("=")[::2] if word.startswith("--") else (word[:2], word[2:])
        for short, long in _OPTIONS.items():
            if name == short or (len(name) > 3 and long.startswith(name)):
                yield long, value or next(words, "")
