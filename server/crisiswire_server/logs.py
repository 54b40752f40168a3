"""Structured logs: a JSON object a line, on standard error. They never hold a post's text or a token."""

import logging
import os
import sys
import traceback
from pathlib import Path

import structlog

LEVEL_VARIABLE = "CRISISWIRE_LOG_LEVEL"


def configure_logs(level: str = "") -> None:
    """Worker processes take the level from the environment."""
    level = os.environ[LEVEL_VARIABLE] = level or os.environ.get(LEVEL_VARIABLE, "info")
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.getLevelNamesMapping()[level.upper()]),
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )


def without_messages(library: str) -> logging.Logger:
    """For a library whose messages quote what it was sent, as aiohttp quotes a bad header, token and all."""
    logger = logging.Logger(library, logging.WARNING)
    logger.addHandler(_KindOnly())
    return logger


class _KindOnly(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        details = {"error": type(error).__name__, "at": where_raised(error)} if error else {}
        structlog.get_logger().warning("request failed", library=record.name, **details)


def where_raised(error: BaseException) -> list[str]:
    return [f"{Path(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
