"""Lines for a terminal. Every one passes through `printable`, so no format has to remember to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from nslint.reports.escaping import printable

Span = str | tuple[str, str]  # text, or text and its style in rich's words

SEVERITY_STYLES = {"error": "bold red", "warning": "bold yellow"}
_MOST_PADDING = 40  # of a typical cell


class Screen:
    def __init__(self, color: bool) -> None:
        self._color = color
        self._lines: list[str] = []

    def line(self, *spans: Span) -> None:
        line = "".join(map(_painted, spans)) if self._color else printable("".join(map(_text, spans)))
        self._lines.append(line.rstrip(" "))

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self._lines.append("")

    def table(self, rows: Sequence[Sequence[Span]], indent: Span = "") -> None:
        """Write aligned columns. A cell that is far too wide pushes its own row along, and not the others."""
        widths = list(map(_column_width, zip(*rows, strict=True)))
        for row in rows:
            self.line(indent, *_padded(row, widths))

    def text(self) -> str:
        return "".join(line + "\n" for line in self._lines)


def _column_width(cells: Sequence[Span]) -> int:
    widths = sorted(filter(None, map(_width, cells)))
    return max((width for width in widths if width <= widths[len(widths) // 2] + _MOST_PADDING), default=0)


def _padded(row: Sequence[Span], widths: Sequence[int]) -> Iterator[Span]:
    for cell, width in zip(row, widths, strict=True):
        if width or _text(cell):
            yield cell
            yield " " * (max(width - _width(cell), 0) + 2)


def _text(span: Span) -> str:
    return span if isinstance(span, str) else span[0]


def _width(span: Span) -> int:
    return len(printable(_text(span)))


def _painted(span: Span) -> str:
    if isinstance(span, str):
        return printable(span)
    from rich.style import Style

    return Style.parse(span[1]).render(printable(span[0]))
