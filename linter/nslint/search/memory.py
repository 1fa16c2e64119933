"""What a survey works out that holds for any tree. Trying a fix surveys much the same repository again."""

from __future__ import annotations

from collections.abc import Hashable

from nslint.imports.sources import Readings
from nslint.search.exposure import Shape


class Memory:
    def __init__(self) -> None:
        self.readings = Readings()
        self.shapes: dict[Hashable, Shape] = {}
        self.signatures: dict[Hashable, int] = {}
        # The rest is keyed by shapes. Of one plan: the culprit's place in it and the depth of its file, if any.
        self.outcomes: dict[Hashable, tuple[int, int] | None] = {}
        self.patterns: dict[Hashable, bool] = {}  # whether these parts, in some order, lose the victim
        self.verdicts: dict[Hashable, bool] = {}  # whether some choice of parts from these does
        self.fruitless: set[Hashable] = set()  # companies in which no choice of modes lost the victim
