"""Changes as a patch in git's format, which alone can create and delete an empty file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from difflib import diff_bytes, unified_diff
from io import BytesIO
from pathlib import Path

from nslint.files.git import top_of_checkout
from nslint.fixes.disk import Change
from nslint.model.paths import prefix

_NO_FILE = b"/dev/null"


def patch(changes: Iterable[Change], root: Path) -> bytes:
    """Return the changes as a patch. Its paths start at the top of the checkout, as `git apply` reads them."""
    root = root.resolve()
    above = prefix(root.relative_to(top_of_checkout(root) or root).as_posix())
    return b"".join(line for change in changes for line in _lines(change, above + change.path))


def _lines(change: Change, path: str) -> Iterator[bytes]:
    old, new = _quoted("a/" + path), _quoted("b/" + path)
    yield b"diff --git %b %b\n" % (old, new)
    if change.before is None or change.after is None:
        yield f"{'new' if change.before is None else 'deleted'} file mode {change.mode}\n".encode()
    names = (_NO_FILE if change.before is None else old, _NO_FILE if change.after is None else new)
    before, after = (BytesIO(content or b"").readlines() for content in (change.before, change.after))
    for line in diff_bytes(unified_diff, before, after, *names):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _quoted(path: str) -> bytes:
    """Spell a path as git does: anything but plain ASCII goes between quotes, as octal escapes."""
    name = os.fsencode(path)
    escaped = b"".join(b"%c" % byte if 32 <= byte < 127 and byte not in b'"\\' else b"\\%03o" % byte for byte in name)
    return name if escaped == name and b" " not in name else b'"%b"' % escaped
