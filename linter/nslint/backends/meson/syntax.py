"""meson.build as statements. Its expressions are respelled as Python's, so that `ast` can parse them."""

from __future__ import annotations

import ast
import keyword
import re
from collections.abc import Iterator
from typing import NamedTuple

from nslint.model.errors import FileError
from nslint.model.limits import MAX_FOLDER_DEPTH
from nslint.pysource.parsing import parse_python

_TOKEN = re.compile(r"#[^\n]*|f?'''.*?'''|f?'(?:\\.|[^'\\\n])*'|\w+|[+=!<>]=|\\\n|[^ \t\r]", re.DOTALL)
_SHARED_KEYWORDS = ("and", "or", "not", "in", "if", "elif", "else", "break", "continue")
_WORDS = {"true": "True", "false": "False", "?": "@"}  # `@` is an operator whose result is never known
_BLOCK_OF = {"elif": "if", "else": "if", "endif": "if", "endforeach": "foreach"}


class Statement(NamedTuple):
    line: int
    kind: str  # `if`, `foreach`, or empty for an assignment or a call
    node: ast.stmt  # a loop's head is an assignment of the list to its variables
    body: list[Statement]
    otherwise: list[Statement]


def parse(text: str, path: str) -> list[Statement]:
    top: list[Statement] = []
    open_blocks: list[tuple[Statement, list[Statement]]] = []  # each with the list that follows its end
    current = top
    for line, (first, *rest) in _logical_lines(text):
        if first in _BLOCK_OF and (not open_blocks or open_blocks[-1][0].kind != _BLOCK_OF[first]):
            raise FileError(path, f"the file is not valid Meson: this {first} belongs to no block", line)
        if first in ("endif", "endforeach"):
            _, current = open_blocks.pop()
        elif first == "else":
            current = open_blocks[-1][0].otherwise
        elif first in ("if", "elif", "foreach"):
            after_block = current
            if first == "elif":  # an `if` within the `else` of the one before, with which it shares its `endif`
                earlier, after_block = open_blocks.pop()
                current = earlier.otherwise
            if first == "foreach" and "@" in rest:
                rest[rest.index("@")] = "="
            block = Statement(line, _BLOCK_OF.get(first, first), _parse_line(rest, path, line), [], [])
            current.append(block)
            open_blocks.append((block, after_block))
            current = block.body
        else:
            current.append(Statement(line, "", _parse_line([first, *rest], path, line), [], []))
        if len(open_blocks) > MAX_FOLDER_DEPTH:
            raise FileError(path, "the file's blocks are nested too deeply", line)
    return top


def _parse_line(tokens: list[str], path: str, line: int) -> ast.stmt:
    try:
        return parse_python(" ".join(tokens).encode(), path).body[0]
    except (FileError, IndexError):
        raise FileError(path, "the file is not valid Meson", line) from None


def _respelled_colon(tokens: list[str], brackets: list[str]) -> str:
    """Return Python's spelling of a colon: `=` after a keyword argument, `:` after a key, and otherwise `@`."""
    follows_key = len(tokens) > 1 and tokens[-2] in "({,"
    if not follows_key or not brackets:
        return "@"
    return "=" if brackets[-1] == "(" else ":"


def _logical_lines(text: str) -> Iterator[tuple[int, list[str]]]:
    tokens: list[str] = []
    brackets: list[str] = []
    line = first_line = 1
    for token in _TOKEN.findall(text):
        if not tokens:
            first_line = line
        line += token.count("\n")
        if token == "\n" and tokens and not brackets:
            yield first_line, tokens
            tokens = []
        if token.startswith("#") or token in ("\n", "\\\n"):
            continue
        if token in "([{":
            brackets.append(token)
        elif token in ")]}":
            del brackets[-1:]
        elif token == ":":
            token = _respelled_colon(tokens, brackets)
        elif token.startswith("f'"):
            token = f"format_string({token[1:]})"
        elif keyword.iskeyword(token) and token not in _SHARED_KEYWORDS:
            token += "_"
        tokens.append(_WORDS.get(token, token))
    if tokens:
        yield first_line, tokens
