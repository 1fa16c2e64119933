"""Everything that nslint prints. Each format is a module with a `render`, loaded only when it is asked for."""

from __future__ import annotations

from dataclasses import replace
from importlib import import_module
from typing import get_args

from nslint.model.findings import Report
from nslint.model.settings import Format
from nslint.reports.context import Context
from nslint.reports.relocation import shown_unjudged

__all__ = ["FORMATS", "Context", "render"]

FORMATS: tuple[str, ...] = get_args(Format)


def render(format: str, report: Report, context: Context) -> str:
    report = replace(report, unjudged=shown_unjudged(report, context.viewpoint))
    output: str = import_module(f"{__name__}.formats.{format}").render(report, context)
    return output
