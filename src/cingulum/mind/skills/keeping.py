"""Keeps the cards in the record and the folders on disk in step. A person's edit wins, and an undo is laid out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

from cingulum.attention.reach import Reach
from cingulum.errors import InvalidInput, NotFound
from cingulum.mind.skills import bundle, document, standing
from cingulum.mind.skills.bundle import Bundle
from cingulum.mind.skills.disk import Disk, Mark
from cingulum.mind.skills.records import SkillSource
from cingulum.mind.skills.sharing import Sharing
from cingulum.mind.skills.standing import REMOVED, Card
from cingulum.store import entries
from cingulum.store.rows import new_id
from cingulum.store.write import Operation


class Keeping:
    """`problems` gives, for each folder that was refused at the last look, the reason."""

    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk
        self.cards = reach.ledger(Card)
        self.disk = Disk(reach.desk.folder)
        self._sharing = None if reach.desk.store.database.is_sqlite else Sharing(reach.desk, self.disk)
        self.problems: dict[str, str] = {}

    def present(self) -> dict[str, Card]:
        """By name. A card that came without its files is not."""
        return {
            card.key: card
            for card in self.cards.open("*")
            if card.approved_standing and self.disk.has(card.id, card.version)
        }

    def refresh(self) -> None:
        if self.disk.root.is_dir() or (self._sharing and self.cards.open("*")):
            with self.current():
                pass

    @contextmanager
    def current(self) -> Iterator[None]:
        """Within it, the folders are taken in, and nobody else changes a skill."""
        with self.disk.locked():
            if self._sharing:
                self._sharing.exchange(self.cards.open("*"))
            marks, cards = self.disk.marks(), self.present()
            for name in sorted({*self.disk.folders(), *marks, *cards}):
                self._settle(name, marks.get(name, Mark()), cards.get(name))
            try:
                yield
            finally:
                self.problems = {name: mark.problem for name, mark in self.disk.marks().items() if mark.problem}

    def free_name(self, wanted: str, source: str, reserved: Sequence[str] = ()) -> str:
        taken = {*self.present(), *reserved}
        taken |= {name for name in self.disk.folders() if bundle.listing(self.disk.root / name)}
        endings = (f"-{source}" if number == 1 else f"-{source}-{number}" for number in count(1))
        names = (wanted[: document.NAME_CHARACTERS - len(each)].rstrip("-") + each for each in endings)
        return wanted if wanted not in taken else next(name for name in names if name not in taken)

    def store(self, card: Card, given: Bundle, operation: Operation | None, *, keep_standing: bool = False) -> Card:
        """The snapshot first, then the card, then the folder: whatever is cut off, the next look puts right."""
        named = given.named(card.key)
        new = standing.holding(replace(card, id=card.id or new_id("s")), named, self._desk.clock())
        is_same = new.version == card.version
        if card.state in ("", REMOVED) or not card.approved_standing or not (is_same or keep_standing):
            new = replace(new, state="cold", term=new_id("t"), promoted=None)
        self.disk.keep(new.id, named.files)
        if self._sharing:
            self._sharing.hand_in(new.id, new.version, named.files)
        if not any(each == new for each in self.cards.open("*")):
            new = self.cards.put(new, operation)
        self.disk.prune(new.id, [new.version, *(version for version, _ in new.history)])
        if self._sharing:
            self._sharing.drop(new.id, dict(card.history).keys() - dict(new.history))
        self._lay(new, operation)
        return new

    def remove(self, card: Card, operation: Operation | None) -> None:
        self.cards.put(replace(card, state=REMOVED), operation)
        self._clear(card.key)

    def erased(self, ids: Sequence[str]) -> None:
        if self.disk.root.is_dir():
            with self.disk.locked():
                living = [card.id for card in (*self.cards.find(), *self.cards.forgotten())]
                marked = {name: mark.id for name, mark in self.disk.marks().items() if mark.id}
                # Another machine's erase comes without its ids.
                gone = [name for name, id in marked.items() if id in ids or (self._sharing and id not in living)]
                self.disk.erase(gone, living)

    def _settle(self, name: str, mark: Mark, card: Card | None) -> None:
        stamp = self.disk.stamp(name)
        if self._sharing and mark.id and not card and not self._is_held(mark.id):
            self._clear(name)  # Another machine took it away.
        elif stamp and stamp != mark.stamp:
            self._take_in(name, mark._replace(stamp=stamp), card)
        elif not stamp and card and mark.id == card.id:
            self.remove(card, self._desk.operation("uninstall skill", deliberate=False))
        elif card:
            if (mark.id, mark.version) != (card.id, card.version) and (mark.id or not mark.problem):
                self._lay(card, None)
        elif not stamp or (mark.id and self._was_taken_back(mark)):
            self._clear(name)
        elif mark.id and not self._sharing:
            self._take_in(name, mark._replace(id=""), None)

    def _is_held(self, id: str) -> bool:
        return any(card.state != REMOVED for card in self.cards.find(id=id))

    def _was_taken_back(self, mark: Mark) -> bool:
        """As against a record that was lost or put back from a backup, after which the folder is all there is."""
        if any(card.id == mark.id for card in self.cards.forgotten()) or entries.was_erased(self._desk.store, mark.id):
            return True
        try:
            return any(card.state == REMOVED for card in self.cards.find(id=mark.id)) or bool(
                mark.operation and not self.cards.find(id=mark.id) and self._desk.named(mark.operation, "operation")
            )
        except NotFound:
            return False

    def _take_in(self, name: str, mark: Mark, card: Card | None) -> None:
        try:
            files = self.disk.read(name)
            if not (files or card):
                return self.disk.mark(name, Mark(mark.stamp))
            given, valid = bundle.passed(files), document.slug(name)
        except InvalidInput as error:
            return self.disk.mark(name, mark._replace(problem=str(error)))
        # Agents write files too.
        is_trusted = self._desk.settings.files.trust_edits
        source: SkillSource = given.document.maker or ("person" if is_trusted else "imported")
        if valid != name:
            valid = self.free_name(valid, source)
            (self.disk.root / name).rename(self.disk.root / valid)
            self.disk.mark(name, None)
        # Its card may have outlived its snapshots.
        card = card or next((each for each in self.cards.open("*") if each.key == valid), None)
        new = Card(key=valid, given_name=valid, source=source)
        self.store(card or new, given, None, keep_standing=True)
        return None

    def _lay(self, card: Card, operation: Operation | None) -> None:
        self.disk.lay(card.key, self.disk.snapshot(card.id, card.version))
        had = self.disk.marks().get(card.key, Mark())
        brought = had.operation if had.id == card.id else operation.id if operation else ""
        self.disk.mark(card.key, Mark(self.disk.stamp(card.key), card.id, card.version, brought))

    def _clear(self, name: str) -> None:
        self.disk.lay(name, {})
        self.disk.mark(name, None)
