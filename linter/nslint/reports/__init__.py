"""Everything that nslint prints. Each format is a module with a `render`, loaded only when it is asked for."""

from __future__ import annotations

from importlib import import_module

from nslint.model.findings import Report
from nslint.reports.context import Context

__all__ = ["FORMATS", "Context", "render"]

FORMATS = ("text", "concise", "json", "github", "sarif", "gitlab", "markdown", "html")


def render(format: str, report: Report, context: Context) -> str:
    output: str = import_module(f"{__name__}.formats.{format}").render(report, context)
    return output
