"""Make an edit in a file's contents, so that its comments, layout, line ends and encoding survive.

A plain check tries its fixes with these same editors, so what it calls fixable is what `--fix` can write.
"""

from __future__ import annotations

from nslint.fixes.editors.init_file import extend_path
from nslint.fixes.editors.pyproject import edit_pyproject
from nslint.fixes.editors.setup_cfg import edit_setup_cfg
from nslint.fixes.editors.setup_py import edit_setup_py
from nslint.fixes.edits import Action, Edit


def edited(edit: Edit, source: bytes) -> bytes:
    """FileError where the edit cannot be made. A project file that lacks the setting comes back as it is."""
    if edit.action is Action.WRITE:
        return edit.text.encode()
    if edit.action is Action.EXTEND:
        return extend_path(edit, source)
    if edit.path.endswith(".toml"):
        return edit_pyproject(edit, source)
    return edit_setup_cfg(edit, source) if edit.path.endswith(".cfg") else edit_setup_py(edit, source)
