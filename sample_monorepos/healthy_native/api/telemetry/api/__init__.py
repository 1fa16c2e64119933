from typing import NamedTuple


class Span(NamedTuple):
    name: str
    seconds: float
