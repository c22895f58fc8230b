"""Files that a restore on another machine has left ahead of the record. Taken in, they would undo that restore."""

import logging
import shutil
from collections.abc import Collection

from cingulum.files import reading
from cingulum.files.context import Context
from cingulum.store import archive

log = logging.getLogger("cingulum")


def set_aside(context: Context, ids: Collection[str]) -> None:
    """They are kept, as they may be the last copies. One with an edit that is still to be taken in stays."""
    rows = [row for row in context.mirror.of(ids).values() if row.status == "present" and row.digest]
    paths = [row.path for row in rows if (page := reading.read(context.folder, row.path)) and page.digest == row.digest]
    if not paths:
        return
    kept = archive.new_name(archive.folder_in(context.desk.folder), "before-restore", "")
    for path in paths:
        (kept / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(context.folder.root / path, kept / path)
    log.warning("The record was restored from a backup. The memories' files that are later than it are in %s", kept)
