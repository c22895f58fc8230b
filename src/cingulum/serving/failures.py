"""What a caller is told of a failure, and what goes to the log."""

import logging
import traceback
from pathlib import Path

from cingulum.errors import Error, StorageError

log = logging.getLogger("cingulum.server")


def told(error: BaseException, where: str) -> Error:
    if isinstance(error, OSError):
        error = StorageError(error.strerror or type(error).__name__)
    if isinstance(error, StorageError):
        log.warning("%s: %s", where, error)
    if isinstance(error, Error):
        return error
    # An exception's message may quote a memory.
    frames = " > ".join(
        f"{Path(each.filename).name}:{each.lineno}" for each in traceback.extract_tb(error.__traceback__)
    )
    log.error("%s: %s at %s", where, type(error).__name__, frames)
    return Error("the server failed on this request; its log says where")
