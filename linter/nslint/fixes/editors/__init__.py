"""Make an edit in a file's contents, so that its comments, layout, line ends and encoding survive."""

from __future__ import annotations

from nslint.fixes.editors.pyproject import edit_pyproject
from nslint.fixes.editors.python_meaning import sketch_python
from nslint.fixes.editors.setup_cfg import edit_setup_cfg
from nslint.fixes.edits import Edit, EditAction


def edited(edit: Edit, source: bytes) -> bytes:
    """Return the contents to write, or raise FileError. A project file that lacks the setting stays as it is."""
    if edit.action is EditAction.WRITE:
        return edit.text.encode()
    if edit.path.endswith(".toml"):
        return edit_pyproject(edit, source)
    if edit.path.endswith(".cfg"):
        return edit_setup_cfg(edit, source)
    from nslint.fixes.editors.python_source import edit_python  # libcst is slow to import

    return edit_python(edit, source)


def sketched(edit: Edit, source: bytes) -> bytes:
    """Return contents that act like the edited file's, for simulations that write nothing. This loads no libcst."""
    if edit.action is not EditAction.WRITE and edit.path.endswith(".py"):
        return sketch_python(edit, source)
    return edited(edit, source)
