"""`brain.files`: keeps memories/ and the record in step, whichever of them changes."""

import logging
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from cingulum.errors import Error, InvalidInput, StorageError
from cingulum.files import absences, marks, purge
from cingulum.files.context import BATCH, Context, Stopped, Synced
from cingulum.files.sync import SETTLE_SECONDS, SMALL, Sync
from cingulum.files.watcher import Seen, Watcher
from cingulum.intake.desk import Desk
from cingulum.intake.keeper import Keeper
from cingulum.intake.redaction import redact
from cingulum.store import feed, mirror

log = logging.getLogger("cingulum")

# If the watcher has not looked for this long, as after a fork or a suspend, the caller does.
OVERDUE_SECONDS = 1.5
# A large INDEX.md takes most of a second to write, so changes to it are gathered for this long.
RELIST_SECONDS = 30.0
MOST_LISTED = 20
# Whoever holds the lock for longer is following the same feed, and will write this file too.
PATIENCE_SECONDS = 0.25


class Files:
    def __init__(self, desk: Desk, keeper: Keeper) -> None:
        self._context = Context(desk, keeper)
        self._sync = Sync(self._context)
        self._enabled = desk.settings.files.enabled
        self._watcher: Watcher | None = None
        self._due = float("inf")
        self._relist_at = time.monotonic() + RELIST_SECONDS
        self._followed = feed.Head("", 0, 0)
        self._in_bulk = self._closed = False
        self._failure = ""
        self._working = threading.local()
        # What opening the brain took in.
        self.at_open = Synced()
        if self._enabled:
            is_small, self._due = True, time.monotonic() + OVERDUE_SECONDS
            with self._quietly():
                is_small = self._open()
            desk.followers.append(self._follow)
            with self._quietly():  # With no thread to spare, `refresh` does the looking.
                root, closing = self._context.folder.root, self._context.closing
                self._watcher = Watcher(root, self._look, closing, is_small=is_small)

    def sync(self) -> Synced:
        """Look at every file now, take in what changed, and write what is outstanding."""
        with self._asked() as report:
            pass
        return report

    def restore(self) -> Synced:
        """Write the files of a folder that has gone missing again, from the record."""
        with self._asked() as report, self._context.turn():
            absences.restore(self._context)
            self._context.folder.root.mkdir(exist_ok=True)
        return report

    def forget_missing(self) -> Synced:
        """Forget the memories of a folder that has gone missing, as one operation."""
        with self._asked() as report, self._context.turn():
            absences.forget(self._context, self._context.mirror.in_status("missing"), report)
            self._context.folder.root.mkdir(exist_ok=True)
        return report

    def trust(self) -> Synced:
        """Take over the verified marks and pins that came in files. Whoever calls this speaks for the person."""
        with self._asked() as report:
            marks.trust(self._context, report)
        return report

    def path(self, id: str) -> str | None:
        """Where a memory's file is, if it has one."""
        id = self._context.desk.memory(id).id
        row = self._context.mirror.of([id]).get(id) if self._enabled else None
        return str(self._context.folder.root / row.path) if row and row.status == "present" else None

    def _refresh(self) -> None:
        if time.monotonic() > self._due and not self._is_busy():
            self._due = time.monotonic() + OVERDUE_SECONDS
            with self._quietly():
                if self._sync.is_small():
                    self._scan(Synced())

    def _took_edits(self, ids: Sequence[str]) -> bool:
        """Look at just these memories' files. True if one had been changed, and the record with it."""
        if not (self._enabled and ids) or self._is_busy():
            return False
        with self._quietly():
            context, report = self._context, Synced()
            rows = [row for row in context.mirror.of(ids).values() if row.status == "present"]
            changed = {row.path: stamp for row in rows if (stamp := context.folder.stamp(row.path)) != row.stamp}
            if not changed:
                return False
            before = feed.head(context.store).feed
            if None in changed.values():
                self._sync.scan(report)
            else:
                self._sync.look(report, changed)
            self._write(report)
            return feed.head(context.store).feed != before  # The watcher may have been the one to take it in.
        return False

    def problems(self) -> list[str]:
        """What stands in the way of a file or a folder, as sentences."""
        if not self._enabled or self._closed:
            return []
        context, found = self._context, []
        with self._quietly():
            found += absences.describe(context)
            if count := len(marks.waiting(context)):
                found.append(
                    f"{count:,} {'memory is' if count == 1 else 'memories are'} marked verified in the files, and "
                    "unreviewed until `cingulum files --trust` confirms it."
                )
            each = [f"memories/{row.path}: {row.problem}." for row in context.mirror.having("problem")]
            each += [*context.folder.unreadable, *self._sync.failures]
            found += [redact(sentence).text for sentence in each[:MOST_LISTED]]
            if len(each) > MOST_LISTED:
                found.append(f"{len(each) - MOST_LISTED:,} more files have problems.")
        return [*found, *filter(None, [self._failure])]

    def _purge(self, ids: Sequence[str]) -> list[str]:
        """Remove erased memories from the folder, even with files off. Names what it could not."""
        context = self._context
        try:
            if not self._enabled and not context.folder.has("") and not (context.desk.folder / "working.db").exists():
                return []
            with self._busy(), context.turn():
                left = purge.sweep(context, ids)
        except (Error, OSError) as error:
            return [f"memories/, which could not be cleaned ({error})"]
        self._follow(False)
        return left

    def _erased(self) -> list[str]:
        """The erased memories that still have files here."""
        return sorted(mirror.erased(self._context.store, [row.id for row in self._context.mirror.summary()]))

    def _close(self) -> None:
        if self._closed:
            return
        if self._watcher:
            self._watcher.stop()
        if self._enabled:
            self._context.closing = threading.Event()  # The watcher keeps the one that is set.
            with self._quietly():
                if self._in_bulk:
                    self._write(Synced(), whole=True)
                self._sync.relist()
        self._closed, self._due = True, float("inf")
        self._context.mirror.close()

    def _open(self) -> bool:
        report = self.at_open
        if self._sync.position() is None or self._sync.is_small():
            self._sync.scan(report, retry=True)
        self._write(report)
        self._due = time.monotonic() + OVERDUE_SECONDS
        return self._sync.is_small()

    def _follow(self, bulk: bool) -> None:
        if not self._enabled or self._is_busy():
            return
        if bulk:
            self._in_bulk = True
            return
        with self._quietly():
            whole, self._in_bulk = self._in_bulk, False
            store = self._context.store
            head = feed.head(store)
            since = self._followed.feed if self._followed.epoch == head.epoch else 0
            # Most writes are turns, which have no files.
            if whole:
                self._write(Synced(), whole=True, retry=False)
            elif since > head.feed or mirror.changes(store, since, head.feed, 1):
                with self._context.turn(PATIENCE_SECONDS):
                    self._write(Synced(), retry=False, most=BATCH + 1)
            self._followed = head

    def _look(self, paths: Collection[str] | None) -> Seen:
        """The watcher's turn."""
        self._due = time.monotonic() + OVERDUE_SECONDS
        with self._quietly():
            report = Synced()
            if paths is None or paths or self._sync.has_work():
                self._sync.look(report, paths, settle=SETTLE_SECONDS)
            if report.operations or (not self._in_bulk and self._sync.is_behind()):
                self._sync.catch_up(report)
                self._announce(report)
            is_small = self._sync.is_small()
            if is_small or time.monotonic() > self._relist_at:
                self._sync.relist()
                self._relist_at = time.monotonic() + RELIST_SECONDS
            self._failure = ""
            return Seen(is_small, self._sync.has_work())
        return Seen()

    def _scan(self, report: Synced) -> None:
        self._sync.scan(report)
        self._write(report, whole=True)

    def _write(self, report: Synced, *, whole: bool = False, retry: bool = True, most: int = 2 * SMALL) -> None:
        """Without `whole`, a backlog of `most` is left to the watcher, but for what was written last."""
        limit = None if whole else most
        if not self._sync.catch_up(report, limit=limit, retry=retry):
            self._sync.scan(report)
            self._sync.catch_up(report, limit=limit)
        self._announce(report)
        self._sync.relist(only_if_small=not whole)

    def _announce(self, report: Synced) -> None:
        if report.operations:
            self._context.desk.index.follow_up()
            self._context.desk.tell_followers()

    @contextmanager
    def _asked(self) -> Iterator[Synced]:
        """Around what a caller asks for by name: the files are read before it, and written after it."""
        if not self._enabled:
            raise InvalidInput("live files are off; set `enabled = true` under [files] in config.toml")
        report = Synced()
        try:
            with self._busy():
                self._sync.scan(report, retry=True)
                yield report
                self._write(report, whole=True)
                self._sync.relist(always=True)
        except OSError as error:
            raise StorageError(f"{error.filename or 'memories/'}: {error.strerror}") from error
        self._failure = ""
        report.missing = len(self._context.mirror.in_status("missing"))
        report.untrusted, report.problems = len(marks.waiting(self._context)), self.problems()

    def _is_busy(self) -> bool:
        return self._closed or getattr(self._working, "depth", 0) > 0

    @contextmanager
    def _busy(self) -> Iterator[None]:
        """What this thread writes meanwhile comes back to us through the desk, and must not start another pass."""
        self._working.depth = getattr(self._working, "depth", 0) + 1
        try:
            yield
        finally:
            self._working.depth -= 1

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """The record is safe whatever happens to the files, so a failure is kept for `problems`."""
        try:
            with self._busy():
                yield
        except Stopped:
            pass
        except Exception as error:
            failure = redact(f"The memories' files are not in step: {error or type(error).__name__}.").text
            if failure != self._failure:
                log.warning("%s", failure, exc_info=not isinstance(error, Error | OSError))
            self._failure = failure
