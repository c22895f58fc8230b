"""The entries of the picture of the user: how they are drawn, and which of them still stand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.errors import NotFound
from cingulum.index.rows import Life, life_of
from cingulum.intake import claims
from cingulum.intake.ledger import Entry
from cingulum.intake.screening import screen
from cingulum.mind import own_words
from cingulum.mind.own_words import Item
from cingulum.mind.user_model import statements
from cingulum.mind.user_model.statements import Sort, Statement, stance
from cingulum.mind.vectors import packed
from cingulum.records import Memory
from cingulum.store import entries, shelf
from cingulum.store.rows import digest, to_memory, to_turn
from cingulum.turn.keeping import USERS_RULE

DROPPED, TAKEN_BACK = "dropped", "taken back"
# A mood is of the day, and is not held against the next.
MOOD_LASTS = timedelta(hours=12)
# The most earlier statements with which a new one is compared word by word.
COMPARED = 4


@dataclass(frozen=True, kw_only=True)
class Noted(Entry):
    """One statement in one place. `source` is its turn or memory, and is empty until a live message is shelved.

    Of it and its `rivals`, which are on the same point, only the latest stands.
    """

    KIND = "trait"
    SEES_FORGOTTEN = True

    sort: Sort = "taste"
    text: str = ""
    said_at: datetime = datetime.fromtimestamp(0, UTC)  # noqa: RUF009
    serial: int = 0
    session: str = ""
    source: str = ""
    rivals: tuple[str, ...] = ()
    vector: str = ""
    embedder: str = ""

    @property
    def order(self) -> tuple[datetime, int]:
        return self.said_at, self.serial


class Upheld(NamedTuple):
    """`item` is None for a message that is not on the shelf."""

    noted: Noted
    item: Item | None


def noted(statement: Statement, at: datetime, scope: str, session: str, source: str = "") -> Noted:
    """A message has the same id live and on the shelf, so it is noted once, and stays erased."""
    return Noted(
        id="u" + digest(session or source, statement.text)[:19],
        sort=statement.sort,
        text=statement.text,
        said_at=at,
        scope=scope,
        session=session,
        source=source,
        sources=(source or session,),
    )


def drawn_from(reach: Reach, item: Item) -> list[Noted]:
    if isinstance(item, Memory):
        is_users = item.about in ("user", "workstyle") and item.origin not in ("peer", "dream")
        found = statements.in_memory(item.title) if is_users else []
        return [noted(each, item.at, item.scope, "", item.id) for each in found]
    found = statements.in_message(item.text)
    own = own_words.stated_in(reach.desk, item) if found else []
    return [noted(each, item.at, item.scope, item.session, item.id) for each in found if each.text in own]


class Traits:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._desk = reach.desk
        self.ledger = reach.ledger(Noted)

    def add(self, drafts: Sequence[Noted]) -> int:
        """Gives how many were new."""
        if not drafts:
            return 0
        known, changed, new = {each.id: each for each in self.ledger.open(scopes.EVERY)}, list[Noted](), 0
        for draft in drafts:
            if (held := known.get(draft.id)) is None and not screen(draft.text):
                rivals = _rivals(draft, list(known.values()))
                known[draft.id] = self.embedded(replace(draft, serial=len(known), rivals=rivals))
                changed.append(known[draft.id])
            elif held and draft.source and not held.source:
                changed.append(replace(held, source=draft.source, sources=draft.sources))
        if changed:
            with self.ledger.writing() as page:
                erased = page.write.buried([entries.entry_digest(each.id) for each in changed])
                for each in changed:
                    stored = page.find(id=each.id)
                    # Its source may have been erased since it was read.
                    if entries.entry_digest(each.id) not in erased and (not each.source or self._named(each)):
                        page.put(replace(each, state=stored[0].state) if stored else each)
                        new += not stored
        return new

    def embedded(self, trait: Noted) -> Noted:
        embedder, vectors = self._desk.embedder, self._reach.vectors([trait.text])
        if embedder is None or vectors is None:
            return trait
        return replace(trait, vector=packed(vectors[0]), embedder=embedder.name)

    def upheld(self, trait: Noted, rivals: Sequence[Noted], now: datetime) -> Upheld | None:
        """It is judged from its source as that is now, so forget, undo and an edit need no bookkeeping."""
        if trait.state == DROPPED or (trait.sort == "mood" and now - trait.said_at > MOOD_LASTS):
            return None
        holds, item = self._source(trait)
        # The turn loop nominates a rule from one message alone, which may be a line in a role-play.
        if isinstance(item, Memory) and item.reason == USERS_RULE and item.standing == "unreviewed":
            holds &= any(each.session and each.state != TAKEN_BACK for each in rivals)
        return Upheld(trait, item) if holds and not any(self._ousts(each, trait) for each in rivals) else None

    def _ousts(self, rival: Noted, trait: Noted) -> bool:
        holds, item = self._source(rival)
        is_later = rival.order > trait.order
        if stance(rival.text)[:2] != stance(trait.text)[:2]:
            return holds and is_later
        # What was dropped, or given up as a memory, does not come back as an echo. The user can say it again.
        if rival.state == DROPPED:
            return is_later or not trait.session
        is_given_up = isinstance(item, Memory) and bool(trait.session)
        return is_later and (holds or is_given_up)

    def _source(self, trait: Noted) -> tuple[bool, Item | None]:
        """Whether the source still says it, and the source."""
        if trait.state == TAKEN_BACK:
            return False, None
        if not trait.source:
            turns = shelf.read(self._desk.store, trait.session, forgotten=True)
            return not any(each.state != "current" and trait.text in each.text for each in turns), None
        item = self._named(trait)
        if item is None or life_of(item) != Life.CURRENT or item.scope != trait.scope:
            return False, item
        return trait.text == item.title if isinstance(item, Memory) else True, item

    def _named(self, trait: Noted) -> Item | None:
        try:
            what, row = self._desk.named(trait.source, "turn" if trait.session else "memory")
        except NotFound:
            return None
        return to_memory(row) if what == "memory" else to_turn(row)


def _rivals(new: Noted, known: Sequence[Noted]) -> tuple[str, ...]:
    if new.sort == "mood":
        return tuple(each.id for each in known if each.sort == "mood" and abs(each.said_at - new.said_at) < MOOD_LASTS)
    topic = stance(new.text).topic
    near = [each for each in known if each.sort == new.sort and topic & stance(each.text).topic]
    near.sort(key=lambda each: len(topic ^ stance(each.text).topic))
    return tuple(
        each.id
        for place, each in enumerate(near)
        if _same_point(*sorted((each, new), key=lambda one: one.said_at), closely=place < COMPARED)
    )


def _same_point(older: Noted, newer: Noted, *, closely: bool) -> bool:
    old, new = stance(older.text), stance(newer.text)
    if old.topic == new.topic:
        return True
    # "I no longer eat meat" ends "I love red meat". "I hate instant coffee" does not end "I love coffee".
    is_turned = new.changed and (old.against != new.against or newer.sort == "knowledge")
    before, after = statements.things(older.text), statements.things(newer.text)
    if is_turned and (before <= after or after <= before):
        return True
    return closely and claims.compare(older.text, newer.text, None) in ("same", "replaces")
