"""Make an edit in a file's contents, so that its comments, layout, line ends and encoding survive."""

from __future__ import annotations

from nslint.fixes.editors.pyproject import edit_pyproject
from nslint.fixes.editors.python_meaning import sketch_python
from nslint.fixes.editors.setup_cfg import edit_setup_cfg
from nslint.fixes.edits import Edit, EditAction


def edited(edit: Edit, source: bytes) -> bytes:
    """The contents to write, or FileError. A project file that lacks the setting comes back as it is."""
    if edit.action is EditAction.WRITE:
        return edit.text.encode()
    if edit.path.endswith(".toml"):
        return edit_pyproject(edit, source)
    if edit.path.endswith(".cfg"):
        return edit_setup_cfg(edit, source)
    from nslint.fixes.editors.python_source import edit_python  # libcst is slow to import

    return edit_python(edit, source)


def sketched(edit: Edit, source: bytes) -> bytes:
    """Contents that act like those of `edited`, for simulations that write nothing. This never loads libcst."""
    if edit.action is not EditAction.WRITE and edit.path.endswith(".py"):
        return sketch_python(edit, source)
    return edited(edit, source)
