"""The operator's log: readable on a terminal, JSON elsewhere. It never shows a variable's value."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import structlog
from structlog.typing import EventDict

from estoc_protocol.errors import Refusal
from estoc_protocol.text import printable
from estoc_server.phrases import phrase
from estoc_server.stores.refusals import Damage

log = structlog.get_logger()


def configure(level: str = "info", form: str = "auto") -> None:
    """Send the process's log to standard error. `form` is `text`, `json` or `auto`."""
    terminal = sys.stderr.isatty()
    processors: list[Any] = [structlog.processors.add_log_level]
    if form == "text" or (form == "auto" and terminal):
        # Rich's tracebacks would print local variables, seeds and tokens among them.
        plain = structlog.dev.plain_traceback
        renderer = structlog.dev.ConsoleRenderer(colors=terminal, exception_formatter=plain)
        processors += [structlog.processors.TimeStamper("%H:%M:%S", utc=False), _as_text, renderer]
    else:
        processors += [structlog.processors.TimeStamper("iso"), structlog.processors.format_exc_info]
        processors.append(structlog.processors.JSONRenderer())
    structlog.configure(
        processors,
        structlog.make_filtering_bound_logger(logging.getLevelNamesMapping()[level.upper()]),
        logger_factory=lambda *_: structlog.WriteLogger(sys.stderr),
    )


def _as_text(_logger: object, _method: str, event: EventDict) -> EventDict:
    return {key: printable(value) if isinstance(value, str) else value for key, value in event.items()}


@lru_cache(1024)
def _report_damage(advice: str) -> None:
    """Tell the operator once, however many clients run into it."""
    log.error("a session is damaged", advice=advice)


def as_refusal(error: BaseException, **context: object) -> Refusal:
    """The refusal to send for an error. Any but a `Refusal` is a bug: it is logged, and gives `internal`."""
    if isinstance(error, Damage):
        _report_damage(str(error))
    if isinstance(error, Refusal):
        # Its frames would keep a session in a cycle, until one of the rare collections.
        error.__context__ = None
        return error.with_traceback(None)
    log.error("internal error", exc_info=error, **context)
    return Refusal("internal", phrase("internal"))


@contextmanager
def suppress_errors(**context: object) -> Iterator[None]:
    """Go on after any error in the block, as a background loop must. A bug is logged."""
    try:
        yield
    except Exception as error:
        as_refusal(error, **context)
