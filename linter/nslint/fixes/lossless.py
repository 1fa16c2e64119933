"""Edit a file so that its comments, layout, line ends and encoding survive."""

from __future__ import annotations

from nslint.files.writing import rewritten
from nslint.fixes.edits import Edit
from nslint.fixes.pyproject import switch_table
from nslint.fixes.setup_cfg import switch_setup_cfg
from nslint.model.errors import FileError


def edit_losslessly(edit: Edit, source: bytes) -> bytes:
    """An Editor. Each library is slow to import, and is loaded only for a file of its kind."""
    if edit.path.endswith(".cfg"):
        return switch_setup_cfg(edit, source)
    if edit.path.endswith(".toml"):
        return rewritten(source, lambda text: _switch_pyproject(edit, text))
    from nslint.fixes.python import edit_python

    return edit_python(edit, source)


def _switch_pyproject(edit: Edit, text: str) -> str:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        document = tomlkit.parse(text)
        switch_table(edit, document)
    except TOMLKitError as error:
        raise FileError(edit.path, f"the file cannot be edited: {error}") from None
    return document.as_string()
