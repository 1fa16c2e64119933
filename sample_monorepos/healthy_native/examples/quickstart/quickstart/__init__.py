from telemetry.api import Span
from telemetry.exporter.console import export


def main() -> None:
    export(Span("hello", 0.1))
