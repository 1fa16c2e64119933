from telemetry.api import Span


def export(span: Span) -> None:
    print(span)
