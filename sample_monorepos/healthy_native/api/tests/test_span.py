from telemetry.api import Span


def test_name():
    assert Span("query", 0.1).name == "query"
