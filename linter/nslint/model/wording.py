"""Counts and lists as a sentence has them."""

from __future__ import annotations

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def listed(items: Sequence[str], most: int | None = 3, unnamed: int = 0) -> str:
    """`a, b and c`, or `a, b, c and 7 more`. `unnamed` counts further ones that are not among `items`."""
    if unnamed or (most is not None and len(items) > most + 1):
        named = items[:most]
        items = [*named, f"{len(items) + unnamed - len(named):,} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
