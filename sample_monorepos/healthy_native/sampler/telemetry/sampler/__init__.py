from telemetry.api import Span


def sample(spans: list[Span]) -> list[Span]:
    return spans[::10]
