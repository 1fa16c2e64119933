"""Edit a setup.cfg line by line: configparser would lose its comments."""

from __future__ import annotations

import re
from collections.abc import Sequence

from nslint.fixes.edits import Edit, EditAction

_SECTION = "options.packages.find"
_NAMESPACE_PACKAGES = ("namespace_packages", "namespace-packages")
_HEADER = re.compile(r"\ufeff?\s*\[(.+)\]")
_KEY = re.compile(r"\s*([^=:]+?)\s*[=:]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def edit_setup_cfg(edit: Edit, source: bytes) -> bytes:
    lines = _LINE.findall(source.decode(errors="surrogateescape"))
    if edit.action is EditAction.FIND_NAMESPACES:
        _find_namespaces(edit, lines)
    else:
        dropped = {number for key in _NAMESPACE_PACKAGES for number in _entries(lines).get(("options", key), ())}
        lines = [line for number, line in enumerate(lines) if number not in dropped]
    return "".join(lines).encode(errors="surrogateescape")


def _find_namespaces(edit: Edit, lines: list[str]) -> None:
    numbers = _entries(lines).get(("options", "packages"), ())
    directive = next((number for number in numbers if "find:" in lines[number]), None)
    if directive is None:
        return
    lines[directive] = lines[directive].replace("find:", "find_namespace:")
    newline = lines[0][len(lines[0].rstrip("\r\n")) :]
    if edit.include and (_SECTION, "include") not in _entries(lines):
        _add(lines, "include", edit.include, newline)
    if edit.exclude:
        _add(lines, "exclude", edit.exclude, newline)


def _entries(lines: Sequence[str]) -> dict[tuple[str, str], list[int]]:
    """(section, key) -> the numbers of the lines that hold it. A section's header has the empty key."""
    entries: dict[tuple[str, str], list[int]] = {}
    section, key, depth = "", "", 0
    for number, line in enumerate(lines):
        if not line.strip() or line.lstrip().startswith(("#", ";")):
            continue
        if not key or len(_indent(line)) <= depth:
            depth = len(_indent(line))
            if header := _HEADER.match(line):
                section, key = header[1], ""
            elif named := _KEY.match(line):
                key = named[1]
        entries.setdefault((section, key), []).append(number)
    return entries


def _add(lines: list[str], key: str, patterns: Sequence[str], newline: str) -> None:
    entries = _entries(lines)
    own = entries.get((_SECTION, key), [])
    section = [numbers for (name, _), numbers in entries.items() if name == _SECTION]
    end_of_section = section[-1][-1] if section else len(lines) - 1
    last = own[-1] if own else end_of_section
    text = lines[last].rstrip("\r\n")
    if len(own) == 1:  # setuptools splits a value of one line at its commas, and a longer one at its line ends
        comma = "" if text.rstrip().endswith(("=", ":", ",")) else ","
        added = [f"{text.rstrip()}{comma} {', '.join(patterns)}"]
    elif own:
        added = [text, *(_indent(text) + pattern for pattern in patterns)]
    elif section:
        added = [text, f"{_indent(lines[section[-1][0]])}{key} = {', '.join(patterns)}"]
    else:
        added = [text, "", f"[{_SECTION}]", f"{key} = {', '.join(patterns)}"]
    lines[last : last + 1] = [line + newline for line in added]


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
