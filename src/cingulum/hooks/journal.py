"""The resident's log. An unforeseen error's message may quote a conversation, so only its kind and place are kept."""

import logging
import sys
import threading
import traceback
from logging.handlers import RotatingFileHandler
from typing import Any

from cingulum.errors import ModelUnavailable, StorageError

log = logging.getLogger("cingulum")

MAX_BYTES = 500_000


def cause(error: BaseException) -> str:
    if isinstance(error, StorageError | ModelUnavailable | ImportError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"it met an unexpected {type(error).__name__}"


class _WithoutMessages(logging.Formatter):
    def formatException(self, raised: Any) -> str:
        _, error, frames = raised
        return "".join([*traceback.format_tb(frames), cause(error)])


def keep_in(path: str) -> None:
    handler = RotatingFileHandler(path, maxBytes=MAX_BYTES, backupCount=1, encoding="utf-8", errors="replace")
    handler.setFormatter(_WithoutMessages("%(asctime)s %(process)d %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    sys.excepthook = lambda *raised: log.error("The resident failed.", exc_info=raised)
    threading.excepthook = lambda raised: log.error("A thread failed.", exc_info=raised.exc_value)
