from telemetry.api import Span

SPANS: list[Span] = []
export = SPANS.append
