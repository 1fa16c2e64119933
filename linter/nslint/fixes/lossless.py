"""Edit a file so that its comments, layout, line ends and encoding survive."""

from __future__ import annotations

import codecs

from nslint.fixes.edits import Edit
from nslint.fixes.pyproject import switch_table
from nslint.fixes.setup_cfg import switch_setup_cfg
from nslint.model.errors import FileError


def edit_losslessly(edit: Edit, source: bytes) -> bytes:
    """An Editor. Each library is slow to import, and is loaded only for a file of its kind."""
    if edit.path.endswith(".cfg"):
        return switch_setup_cfg(edit, source)
    if edit.path.endswith(".toml"):
        return _switch_pyproject(edit, source)
    from nslint.fixes.python import edit_python

    return edit_python(edit, source)


def _switch_pyproject(edit: Edit, source: bytes) -> bytes:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    # tomlkit ends the lines that it adds with `\n`, whatever the others have.
    newline = "\r\n" if source.count(b"\r\n") == source.count(b"\n") else "\n"
    try:
        document = tomlkit.parse(source.decode("utf-8-sig").replace(newline, "\n"))
        switch_table(edit, document)
    except TOMLKitError as error:
        raise FileError(edit.path, f"the file cannot be edited: {error}") from None
    encoding = "utf-8-sig" if source.startswith(codecs.BOM_UTF8) else "utf-8"
    return document.as_string().replace("\n", newline).encode(encoding)
