"""An error in a project file points at the line of the very key."""

import pytest

from nslint.model.errors import FileError
from tests.backends.oracle import FOLDER, read

HEAD = '[project]\nname = "acme"\nversion = "1"\n'
POETRY = '[build-system]\nbuild-backend = "poetry.core.masonry.api"\n'


@pytest.mark.parametrize(
    "text",
    [
        '[tool.setuptools.dynamic]\n[tool.mypy]\npackages = ["acme"]\n[tool.setuptools]\npackages = "acme"  # here\n',
        'description = """\n[tool.setuptools]\npackages = 1\n"""\n[tool]\n"setuptools".packages = 1  # here\n',
        POETRY + '[tool.poetry]\npackages = [\n  {include = "acme"},\n  {include = "gone"},  # here\n]\n',
        POETRY + '[[tool.poetry.packages]]\ninclude = "acme"\n[[tool.poetry.packages]]\ninclude = "gone"  # here\n',
        POETRY + '[tool.poetry]\ninclude = [\n  "a",\n  {path = "b", format = 1},  # here\n]\n',
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_line_of_a_faulty_key(text, line_end):
    text = HEAD + text
    with pytest.raises(FileError) as raised:
        read({f"{FOLDER}/pyproject.toml": text.replace("\n", line_end), f"{FOLDER}/acme/__init__.py": ""})
    assert text.splitlines()[raised.value.line - 1].endswith("# here")
