"""Where an option is given."""

from typing import NamedTuple

from nslint.files.toml import Table


class LinePlace(NamedTuple):
    """A line of setup.py or setup.cfg."""

    path: str
    line: int = 1


class KeyPlace(NamedTuple):
    """A key of pyproject.toml. Finding its line takes a scan of the file, so that waits until a message needs it."""

    table: Table
    key: str

    @property
    def path(self) -> str:
        return self.table.path

    @property
    def line(self) -> int:
        return self.table.line(self.key)


OptionPlace = LinePlace | KeyPlace
