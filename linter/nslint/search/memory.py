"""What a survey works out that holds for any tree. Trying a fix surveys much the same repository again."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from nslint.imports.sources import Readings
from nslint.search.exposure import Shape


@dataclass(slots=True)
class Memory:
    readings: Readings = field(default_factory=Readings)
    shapes: dict[Hashable, Shape] = field(default_factory=dict)
    signatures: dict[Hashable, int] = field(default_factory=dict)
    # The rest is keyed by shapes. Of one plan: the culprit's place in it and the depth of its file, if any.
    outcomes: dict[Hashable, tuple[int, int] | None] = field(default_factory=dict)
    patterns: dict[Hashable, bool] = field(default_factory=dict)  # whether some order of these parts loses the victim
    verdicts: dict[Hashable, bool] = field(default_factory=dict)  # whether some choice of parts from these does
    fruitless: set[Hashable] = field(default_factory=set)  # companies in which no choice of modes lost the victim
