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


def where_raised(error: BaseException) -> list[str]:
    return [f"{Path(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
