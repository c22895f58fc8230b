"""One look at the folder, and one catching-up with the record: the order in which the two directions run."""

import threading
import time
from collections.abc import Collection
from contextlib import suppress

from cingulum.errors import InvalidInput
from cingulum.files import absences, folder, linked, listing
from cingulum.files.context import BATCH, LOCK_FILE, Context, Synced
from cingulum.files.inward import Inward, in_order
from cingulum.files.outward import Outward
from cingulum.intake.unfinished import NOTE
from cingulum.store import feed, mirror
from cingulum.store.mirror import Position, Tracked
from cingulum.store.rows import batches

# Up to this many files, a scan takes a few milliseconds, and so does writing INDEX.md.
SMALL = 1000
# An editor's save, or git's checkout, takes a file away for less than this.
GRACE_SECONDS = 0.5
# In the background, a file that was written this recently may not be whole yet.
SETTLE_SECONDS = 0.2
# How often a caller waits out the grace while files keep vanishing.
MOST_WAITS = 4
# Between batches, so that other writers get the lock.
BREATH_SECONDS = 0.004

_IGNORED = ("*.db", "*.db-*", "/index/", "/logs/", "/resident/", f"/{LOCK_FILE}", f"/{NOTE}*", folder.DRAFT)
GITIGNORE = "\n".join(["# What Cingulum keeps beside the Markdown.", *_IGNORED, ""])


class Sync:
    def __init__(self, context: Context) -> None:
        self._context, self._mirror, self._folder = context, context.mirror, context.folder
        # When each file that is gone was first missed, and the paths that must be looked at again.
        self._missed: dict[str, float] = {}
        self._pending: set[str] = set()
        self._pending_lock = threading.Lock()
        self.failures: list[str] = []

    def is_small(self) -> bool:
        return self._mirror.count("", SMALL + 1) <= SMALL

    def position(self) -> Position | None:
        """None if the files must all be seen before any is written."""
        position, head = self._mirror.position(), feed.head(self._context.store)
        if position and (position.epoch, position.erasure) == (head.epoch, head.erasure) and position.feed <= head.feed:
            return position
        if position:
            with self._context.turn():
                self._reconcile()
        return self._mirror.position()

    def scan(self, report: Synced, *, retry: bool = False) -> None:
        """Look at every file now, and wait to see whether those that are gone stay away."""
        for _ in range(MOST_WAITS):
            self.look(report, retry=retry)
            if not self._missed or self._context.closing.wait(GRACE_SECONDS):
                return
        self.look(report)

    def look(
        self, report: Synced, paths: Collection[str] | None = None, *, settle: float = 0, retry: bool = False
    ) -> None:
        """Take in what changed among `paths`, or everywhere. With `retry`, files with a problem are read again too."""
        is_first = self.position() is None
        if is_first:
            paths, settle = None, 0
        elif paths and any(self._is_folder(path) for path in paths if not folder.is_note(path)):
            paths = None  # A folder that is moved gives one event, and none for its files.
        with self._pending_lock:
            pending, self._pending = self._pending, set()
        changed, gone = self._differences(None if paths is None else {*paths, *pending})
        fresh = {path for path, stamp in changed.items() if folder.age(stamp) < settle}
        ready = changed.keys() - fresh
        if retry or (gone and not self._missed):  # A copy stops being one when its original goes.
            ready |= {row.path for row in self._mirror.having("problem")}
        inward = Inward(self._context, report)
        for some in batches(in_order(list(ready)), BATCH):
            inward.take(some)
            self._breathe(len(some))
        if retry or report.added or report.moved:
            linked.tie_loose_ends(self._context, inward.adding, report)
        if gone or ready or self._missed or retry:
            fresh |= self._weigh(gone, report, undecided=bool(fresh))
        with self._pending_lock:
            self._pending |= fresh
        if is_first:
            self._begin()

    def has_work(self) -> bool:
        return bool(self._pending)

    def catch_up(self, report: Synced, *, limit: int | None = None, retry: bool = True) -> bool:
        """Write what the feed holds; of a backlog over `limit`, only its end. False if a scan is needed first."""
        outward, store = Outward(self._context, report), self._context.store
        while True:
            with self._context.turn():
                if (position := self.position()) is None:
                    return False
                head = feed.head(store).feed
                changes = mirror.changes(store, position.feed, head, BATCH + 1)
                if limit and len(changes) > BATCH and len(mirror.changes(store, position.feed, head, limit)) == limit:
                    latest = mirror.changes(store, position.feed, head, BATCH // 10, latest=True)
                    outward.show({ordinal for _, ordinal in latest}, position)
                    break
                reached = changes[-1][0] if len(changes) > BATCH else head
                if reached != position.feed:
                    outward.show({ordinal for _, ordinal in changes}, position._replace(feed=reached))
                # An edit that was taken in on the way has moved the head.
                if reached == head and (not report.operations or feed.head(store).feed == head):
                    break
            self._context.check()
            self._breathe(len(changes))
        for some in batches(self._mirror.behind() if retry else [], BATCH):
            self._context.check()
            with self._context.turn():
                if position := self.position():
                    outward.show(some, position)
            self._breathe(len(some))
        self.failures = list(dict.fromkeys(outward.failures if retry else self.failures + outward.failures))
        return not outward.needs_scan

    def is_behind(self) -> bool:
        position = self._mirror.position()
        return not position or position.feed != feed.head(self._context.store).feed or bool(self._mirror.behind())

    def relist(self, *, always: bool = False, only_if_small: bool = False) -> None:
        position = self._mirror.position()
        is_due = position and (always or not position.listing or self._folder.stamp(folder.INDEX) is None)
        if is_due and (not only_if_small or self.is_small()):
            listing.rewrite(self._context)

    def _is_folder(self, path: str) -> bool:
        return self._folder.has(path) or self._mirror.count(path, 1) > 0

    def _differences(self, paths: Collection[str] | None) -> tuple[dict[str, str], set[str]]:
        """Found without the lock, so these are only suspects: another process may be in the middle of writing them."""
        if paths is None:
            known, found = self._mirror.stamps(), self._folder.scan(self._context.check)
            paths = known.keys() - found.keys()
        else:
            known, found = {path: row.stamp for path, row in self._mirror.at(paths).items()}, {}
            paths = [path for path in paths if path in known or self._folder.has_note(path)]
        found |= {path: stamp for path in paths if (stamp := self._folder.stamp(path))}
        return {path: stamp for path, stamp in found.items() if stamp != known.get(path)}, known.keys() - found.keys()

    def _weigh(self, gone: Collection[str], report: Synced, *, undecided: bool) -> set[str]:
        """Settle the files that are gone, once nothing more is going. Gives the paths to look at again."""
        with self._context.turn():
            rows = [row for row in self._mirror.at(gone).values() if self._folder.stamp(row.path) is None]
            self._mirror.drop([row.key for row in rows if not row.id])
            lost: list[Tracked] = [*(row for row in rows if row.id), *self._mirror.in_status("displaced")]
            now = time.monotonic()
            self._missed = {row.key: self._missed.get(row.key, now) for row in lost}
            waited = now - max(self._missed.values(), default=now)
            # A file that has yet to settle may be one of these under a new name.
            if waited < GRACE_SECONDS * (2 if undecided else 1) or self._folder.git_is_at_work():
                return {row.path for row in lost}
            absences.settle(self._context, lost, report)
            self._missed = {}
            return set()

    def _begin(self) -> None:
        with self._context.turn():
            if self._mirror.position() is None:
                head = feed.head(self._context.store)
                if not self._mirror.count("", 1, ["present", "missing"]):
                    self._folder.root.mkdir(exist_ok=True)
                # Whole or not at all, since half of it would let git take the record.
                if (beside := folder.Folder(self._context.desk.folder)).stamp(".gitignore") is None:
                    beside.write(".gitignore", GITIGNORE.encode(), None)
                self._mirror.save(position=Position(head.epoch, 0, head.erasure, False))

    def _reconcile(self) -> None:
        """The record was erased from, reindexed, or replaced by another copy. Drop what no longer holds."""
        store = self._context.store
        position, head = self._mirror.position(), feed.head(store)
        if position is None:
            return
        stored = mirror.headlines(store)
        strays = [
            row
            for row in self._mirror.summary()
            if not (now := stored.get(row.id)) or now.ordinal != row.ordinal or now.version < row.version
        ]
        erased = mirror.erased(store, [row.id for row in strays])
        for row in strays:
            if row.id in erased and row.status == "present":
                with suppress(OSError, InvalidInput):  # Then it is found as an erased memory's file, and reported.
                    self._folder.remove(row.path)
        # A restore mends the folder that it is run in. Only on PostgreSQL are there others.
        if position.epoch != head.epoch and head.epoch.startswith(feed.RESTORED) and not store.database.is_sqlite:
            from cingulum.files import superseded

            superseded.set_aside(self._context, [row.id for row in strays if row.id not in erased])
        self._mirror.drop([row.id for row in strays])
        if position.epoch == head.epoch and position.feed <= head.feed and len(erased) == len(strays):
            self._mirror.save(position=position._replace(erasure=head.erasure, listing=position.listing and not erased))
        else:
            self._mirror.start_over()

    def _breathe(self, handled: int) -> None:
        if handled >= BATCH:
            time.sleep(BREATH_SECONDS)
