"""The log of why nslint decided what it did. It goes to the standard `logging` module, under the name `nslint`."""

from __future__ import annotations

import sys

LOGGER_NAME = "nslint"


def is_logging() -> bool:
    """`logging` is slow to import, and nobody can be listening until somebody has imported it."""
    if "logging" not in sys.modules:
        return False
    import logging

    return logging.getLogger(LOGGER_NAME).isEnabledFor(logging.DEBUG)


def log_decision(topic: str, decision: str) -> None:
    if is_logging():
        import logging

        logging.getLogger(LOGGER_NAME).debug("%s: %s", topic, decision)
