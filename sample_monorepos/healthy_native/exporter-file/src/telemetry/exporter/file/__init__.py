from typing import TextIO

from telemetry.api import Span


def export(span: Span, file: TextIO) -> None:
    print(span, file=file)
