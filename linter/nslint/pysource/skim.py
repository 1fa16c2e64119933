"""Read a module's actions thirty times as fast as the parser, by the look of its unindented lines.

Imports, definitions and plain assignments are matched by a pattern, and only a block that holds an import is parsed.
A rare kind of binding may be passed by, so whatever seems to fail is confirmed by a parse of the whole file.
"""

from __future__ import annotations

import codecs
import re

from nslint.model.errors import FileError
from nslint.pysource.actions import Action, ActionReader, Bind, Handler, Import, Try
from nslint.pysource.parsing import OWN_PYTHON, parse_python

_STATEMENT = re.compile(
    rb"""\n(?=[^\s\#])(
        (?:class|def|async\ def)\ \w+
      | from(?=[ \t.\\])[^\n(\#\\]*(?:\\\n[^\n(\#\\]*)*(?:\([^)\#]*(?:\#[^\n]*[^)\#]*)*\))?
      | import(?=[ \t\\])[^\n\#\\]*(?:\\\n[^\n\#\\]*)*
      | (?:(?:try|if|with|raise|assert|del|__version__|VERSION)\b|sys\.exit\(|<<<<<<<)
        [^\n]*(?:\n(?=[\s)\]}\#]|except\b|else\b|elif\b|finally\b)[^\n]*)*
      | \w+(?=[ \t]*(?::[^=\n]*)?=(?!=))
    )""",
    re.VERBOSE,
)
_BLOCK_STARTS = re.compile(rb"(?:try|if|with|raise|assert|del|__version__|VERSION)\b|sys\.exit\(|<")
_WORTH_PARSING = re.compile(rb"import|raise|assert|version\(|exit\(|^del|^<")
_NEVER_RUNS = re.compile(rb"if (?:(?:\w+\.)?TYPE_CHECKING|__name__ == .__main__.):")
_IMPORT_LINES = rb"((?:\n+    (?:from|import) [^\n(]*)+)\s*"
_TRY_OF_IMPORTS = re.compile(rb"try:%b\nexcept \(?([\w, ]+)\)?:%b" % (_IMPORT_LINES, _IMPORT_LINES))
_FROM_OF_ONE_NAME = re.compile(r"from (\.*)([\w.]*) import (\w+)")
_FROM = re.compile(r"from\s*(\.*)\s*([\w.]*?)\s*\bimport\b(.*)", re.DOTALL)
_COMMENT = re.compile(r"#.*")
_IMPORT_AFTER_SEMICOLON = re.compile(rb";[ \t]*(?:import|from)[ \t]")
_IMPORT_ON_CONTINUED_LINE = re.compile(rb"\\\n(?:import|from) ")
_IMPORT_INDENTED_ONCE = re.compile(rb"\n(?:    |\t|  )(?:import|from) ")
_STARTS_OF_OTHER_BLOCKS = (b"\ndef ", b"\nasync def ", b"\nif ", b"\ntry:")
_STRING_OR_COMMENT = re.compile(
    rb"""\#.*|(?s:\"\"\"(?:[^"\\]+|\\.|"(?!""))*(?:\"\"\")?|'''(?:[^'\\]+|\\.|'(?!''))*(?:''')?)"""
    rb"""|"(?:[^"\\\n]|\\(?s:.))*"?|'(?:[^'\\\n]|\\(?s:.))*'?"""
)


def code_lines(source: bytes) -> bytes:
    """The source with each long string emptied, and a plain line break before every line."""
    text = b"\n" + source.removeprefix(codecs.BOM_UTF8)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    pieces = text.split(b'"""')
    code = b'""'.join(pieces[::2])
    # Cutting at the quotes is quick, and right unless some of them stand in another string or a comment.
    before_quotes = b"".join([piece[piece.rfind(b"\n") + 1 :] for piece in pieces[:-1:2]])
    may_be_text = b"#" in before_quotes or b"'" in before_quotes or len(pieces) % 2 == 0
    is_escaped = b"\\" in text and any(piece.endswith(b"\\") for piece in pieces)
    if may_be_text or is_escaped or code.rfind(b"'''") >= 0:
        return _STRING_OR_COMMENT.sub(_emptied_if_long, text)
    return code


def _emptied_if_long(token: re.Match[bytes]) -> bytes:
    return b'""' if token[0].startswith((b'"""', b"'''")) else token[0]


def through_last_import(code: bytes) -> bytes:
    """The code up to the end of the last line that may import something. In most files, that is a small part."""
    end = code.find(b"\n", code.rfind(b"import") + 1)
    return code if end < 0 else code[:end]


def knows_metadata(code: bytes) -> bool:
    return b"importlib" in code and re.search(rb"importlib(?:[._]| import )metadata", code) is not None


class Skimmer:
    """The files of a repository repeat one another's statements, so each text is read once."""

    def __init__(self) -> None:
        self._actions: dict[bytes, tuple[Action, ...]] = {}

    def actions(self, code: bytes) -> list[Action] | None:
        """The actions in the `code_lines` of a module. None if only a parse of the whole file can tell."""
        found: list[Action] = []
        known = self._actions
        try:
            for statement in _STATEMENT.findall(code):
                actions = known.get(statement)
                found += self._read(statement, code) if actions is None else actions
        except (FileError, UnicodeDecodeError):
            return None
        return found

    def _read(self, statement: bytes, code: bytes) -> tuple[Action, ...]:
        actions: tuple[Action, ...]
        if statement.startswith((b"from ", b"from\t", b"from.", b"from\\", b"import ", b"import\t", b"import\\")):
            actions = _imports_in(statement.decode().replace("\\\n", " "))
        elif not _BLOCK_STARTS.match(statement):
            actions = (Bind((statement.rpartition(b" ")[2].decode(),)),)
        elif _NEVER_RUNS.match(statement) and b"\nel" not in statement:
            actions = ()
        elif (block := _TRY_OF_IMPORTS.fullmatch(statement)) and b" as " not in block[2]:  # generated ones are long
            handler = Handler(tuple(block[2].decode().replace(",", " ").split()), _imports_in_lines(block[3]))
            actions = (Try(_imports_in_lines(block[1]), (handler,)),)
        elif not _WORTH_PARSING.search(statement):
            is_assignment = statement.startswith((b"__version__", b"VERSION"))
            actions = (Bind(("VERSION" if statement.startswith(b"V") else "__version__",)),) if is_assignment else ()
        else:
            is_lookup = b"version(" in statement
            reader = ActionReader(knows_metadata=is_lookup and knows_metadata(code))
            actions = reader.read(parse_python(statement, "", OWN_PYTHON).body)
            if is_lookup:
                return actions  # they depend on the rest of the file
        self._actions[statement] = actions
        return actions


def hides_an_import(code: bytes) -> bool:
    """Whether an import that always runs may not start its line, or a line that starts like one may be none."""
    if b"\f" in code or (b";" in code and _IMPORT_AFTER_SEMICOLON.search(code)):
        return True
    if b"\\" in code and _IMPORT_ON_CONTINUED_LINE.search(code):
        return True
    return _has_import_in_class_body(code)


def _has_import_in_class_body(code: bytes) -> bool:
    """Whether a class is the last block to start before an import that is indented by one step."""
    searched = code.find(b"\nclass ")
    if searched < 0:
        return False
    for indented in _IMPORT_INDENTED_ONCE.finditer(code, searched):
        _, is_after_class, since_class = code[searched : indented.start()].rpartition(b"\nclass ")
        if is_after_class and not any(start in since_class for start in _STARTS_OF_OTHER_BLOCKS):
            return True
        searched = indented.start()
    return False


def _imports_in_lines(block: bytes) -> tuple[Import, ...]:
    lines = filter(None, block.decode().split("\n"))
    return tuple(action for line in lines for action in _imports_in(line.lstrip()))


def _imports_in(statement: str) -> tuple[Import, ...]:
    if match := _FROM_OF_ONE_NAME.fullmatch(statement):  # as most are
        name = (match[3],)
        return (Import(match[2], name, len(match[1]), name),)
    match = _FROM.match(statement)
    if "\\" in statement or ";" in statement or not (match or statement.startswith("import")):
        raise FileError("", "the statement goes on")
    listed = match[3] if match else statement.removeprefix("import")
    listed = _COMMENT.sub("", listed) if "#" in listed else listed
    aliases = [words for alias in listed.strip(" \t()").split(",") if (words := alias.split())]
    if match is None:
        if not all(words[0].replace(".", "").isidentifier() and words[1:2] in ([], ["as"]) for words in aliases):
            raise FileError("", "that is no name of a module")
        return tuple(Import(words[0], binds=(words[-1].partition(".")[0],)) for words in aliases)
    names, binds = tuple([words[0] for words in aliases]), tuple([words[-1] for words in aliases])
    return (Import(match[2], names, len(match[1]), binds),)
