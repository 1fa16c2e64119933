"""`--debug`: print the log of nslint's decisions."""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from nslint.model.log import LOGGER_NAME
from nslint.reports.escaping import printable


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"nslint: debug: {printable(record.getMessage())}"


@contextmanager
def logging_to_standard_error() -> Iterator[None]:
    logger = logging.getLogger(LOGGER_NAME)
    handler, level = logging.StreamHandler(sys.stderr), logger.level
    handler.setFormatter(_OneLine())
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
