"""Move past months of the log into an archive, one file a month, and drop the oldest."""

import gzip
import json
import zlib
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from cingulum.errors import StorageError
from cingulum.intake.desk import Desk

ARCHIVE = "logs"
SUFFIX = ".jsonl.gz"


def rotate(desk: Desk, now: datetime, *, dry_run: bool) -> tuple[list[str], list[str]]:
    """The months that were archived, and those that were deleted."""
    folder = desk.folder / ARCHIVE
    this_month = now.astimezone(UTC).replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    year, month = divmod(this_month.year * 12 + this_month.month - 1 - desk.settings.sleep.log_months, 12)
    oldest_kept = f"{year:04}-{month + 1:02}"
    events = desk.churn.logged_before(this_month)
    months = defaultdict(list)
    for event in events:
        months[f"{event['at']:%Y-%m}"].append(json.dumps(event, default=datetime.isoformat) + "\n")
    archived = {path.name.removesuffix(SUFFIX) for path in folder.glob(f"[0-9][0-9][0-9][0-9]-[0-9][0-9]{SUFFIX}")}
    expired = {name for name in archived | months.keys() if name < oldest_kept}
    kept = sorted(months.keys() - expired)
    if not dry_run:
        try:
            for name in kept:
                folder.mkdir(exist_ok=True)
                _add(folder / f"{name}{SUFFIX}", months[name])
            for name in expired:
                (folder / f"{name}{SUFFIX}").unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"cannot archive the log in {folder}: {error.strerror}") from error
        if events:
            desk.churn.drop_logged(this_month, events[-1]["number"])
    return kept, sorted(expired)


def _add(archive: Path, lines: list[str]) -> None:
    """Whole or not at all, and once only, though a night that was cut short may have added them already."""
    try:
        old = gzip.decompress(archive.read_bytes()).decode().splitlines(keepends=True) if archive.exists() else []
    except (EOFError, ValueError, gzip.BadGzipFile, zlib.error):
        archive.replace(archive.with_name(f"{archive.name}.damaged"))
        old = []
    draft = archive.with_name(".draft")
    draft.write_bytes(gzip.compress("".join(dict.fromkeys(old + lines)).encode()))
    draft.replace(archive)
