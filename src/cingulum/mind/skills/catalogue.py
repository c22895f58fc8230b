"""The one catalogue of skills, as the faculties see it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from cingulum.attention.protocol import Sleep
from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.errors import InvalidInput, NotFound
from cingulum.intake import gate, remember
from cingulum.mind.skills import bundle, document, drafts, standing
from cingulum.mind.skills.bundle import Bundle, Files
from cingulum.mind.skills.disk import Mark
from cingulum.mind.skills.keeping import Keeping
from cingulum.mind.skills.records import Skill, SkillParameter, SkillSource, SkillStep
from cingulum.mind.skills.standing import REMOVED, Card, Record
from cingulum.store import entries
from cingulum.store.rows import digest
from cingulum.store.write import Operation

BUILT_IN = Path(__file__).parent / "built_in"


class Catalogue:
    def __init__(self, reach: Reach) -> None:
        self._desk = reach.desk
        self._records = reach.ledger(Record)
        self.keeping = Keeping(reach)
        self.cards = self.keeping.cards

    def held(self, scope: str = scopes.EVERY) -> list[Skill]:
        """As they were at the last look at the folders."""
        return self._skills([card for card in self.cards.open(scope) if card.approved_standing])

    def earned(self, scope: str) -> list[Skill]:
        """Those that may be offered unasked."""
        cards = [each for each in self.cards.open(scope) if each.state in ("active", "stale") and not each.manual]
        return self._skills([each for each in cards if each.approved_standing])

    def all(self, scope: str = scopes.EVERY) -> list[Skill]:
        self.keeping.refresh()
        present = {card.id for card in self.keeping.present().values()}
        return [each for each in self.held(scope) if each.id in present]

    def unused_built_ins(self) -> list[Skill]:
        """They stay in the package until they are first used."""
        known = {card.given_name for card in self.cards.find() if card.source == "built-in"}
        known |= self.keeping.present().keys()
        return self._skills(
            [
                standing.holding(Card(key=name, source="built-in", state="cold"), each, self._desk.clock())
                for name, each in self.built_in.items()
                if name not in known
            ]
        )

    @cached_property
    def built_in(self) -> dict[str, Bundle]:
        read = {each.name: bundle.read_folder(each) for each in sorted(BUILT_IN.iterdir()) if each.is_dir()}
        return {name: Bundle(files, document.read(files[bundle.MAIN].data.decode())) for name, files in read.items()}

    def get(self, name: str, scope: str = scopes.EVERY) -> Skill:
        """A name must be of a skill that the scope sees. An id is found in any."""
        given = gate.text(name, "a skill's name")
        for among in (self.all, self.unused_built_ins):
            for each in among():
                if given in (each.name, each.id) and given:
                    if given == each.id or scope == scopes.EVERY or each.scope in scopes.lineage(scope):
                        return each
                    raise NotFound(f"no skill is named {given!r} in this scope")
        if problem := self.keeping.problems.get(given):
            raise InvalidInput(f"the folder of {given} was refused: {problem}")
        raise NotFound(f"no skill is named {given!r}")

    def card(self, name: str) -> Card:
        """A built-in skill joins the brain's own here."""
        skill = self.get(name)
        return self.cards.get(skill.id or self.put(self.built_in[skill.name], skill.name, "built-in").id)

    def files(self, skill: Skill) -> Files:
        return self.keeping.disk.snapshot(skill.id, skill.version) if skill.id else self.built_in[skill.name].files

    def write(
        self,
        name: str,
        description: str,
        *,
        steps: Sequence[SkillStep | str],
        check: SkillStep | str,
        preconditions: Sequence[str] = (),
        parameters: Sequence[SkillParameter | str] = (),
        notes: str = "",
        scope: str = "",
        source: SkillSource = "self",
        sources: Sequence[str] = (),
        operation: Operation | None = None,
        keep_standing: bool = False,
    ) -> Skill:
        name = drafts.name(name)
        text = drafts.text(name, description, preconditions, parameters, steps, check, notes)
        with self.keeping.current():
            earlier = self._twin(source, name, remember.scope_to_write(scope))
            beside = self.keeping.disk.snapshot(earlier.id, earlier.version) if earlier else {}
            try:
                given = bundle.passed({**beside, bundle.MAIN: bundle.File(text.encode())})
            except InvalidInput as error:
                raise InvalidInput(f"the skill was refused: {error}") from None
            return self.put(given, name, source, scope, sources, operation, keep_standing=keep_standing)

    def put(
        self,
        given: Bundle,
        name: str,
        source: SkillSource,
        scope: str = "",
        sources: Sequence[str] = (),
        operation: Operation | None = None,
        *,
        keep_standing: bool = False,
    ) -> Skill:
        """Patch the skill of this source, name and scope, or add it under a name that is free."""
        source, scope = gate.choice(source, SkillSource, "source"), remember.scope_to_write(scope)
        with self.keeping.current():
            card = self._twin(source, name, scope) or Card(
                key=self.keeping.free_name(name, source, () if source == "built-in" else list(self.built_in)),
                given_name=name,
                source=source,
                scope=scope,
            )
            # No snapshot holds that edit, so a patch would be the end of it.
            if card.id and self.keeping.disk.marks().get(card.key, Mark()).problem:
                raise InvalidInput(f"the folder of {card.key} holds an edit that was refused; mend or restore it first")
            card = replace(card, sources=tuple(dict.fromkeys([*card.sources, *sources])))
            card = self.keeping.store(card, given, operation, keep_standing=keep_standing)
        return self._skills([card])[0]

    def was_removed(self, source: SkillSource, name: str, scope: str = "") -> bool:
        wanted = source, document.slug(name), scope
        return not self._twin(*wanted) and any(_identity(card) == wanted for card in self.cards.find(state=REMOVED))

    def credit(self, name: str, worked: bool, session: str = "") -> Skill:
        """The same outcome counts once in a session, and none in a session that the skill came from."""
        mark, now = digest(session, str(worked))[:8] if session else "", self._desk.clock()

        def counted(card: Card, record: Record) -> tuple[str, Record]:
            if mark in record.counted or _came_from(card, session):
                return card.state, record
            record = standing.with_outcome(record, worked, now)
            marks = (*record.counted, mark)[-standing.OUTCOMES_KEPT :] if mark else record.counted
            return standing.state_after(card.state, record), replace(record, counted=marks)

        return self._use(name, counted)

    def loaded(self, name: str, session: str) -> Skill:
        now, mark = self._desk.clock(), _mark(session)

        def noted(card: Card, record: Record) -> tuple[str, Record]:
            marks = (*(each for each in record.loaded if each != mark), mark)[-standing.OUTCOMES_KEPT :]
            return card.state, replace(record, last_used=now, loaded=marks)

        return self._use(name, noted)

    def take_report(self, name: str, worked: bool, session: str) -> Skill:
        """An agent's word counts once for each load, and never for what it has itself just written."""

        def answered(card: Card, record: Record) -> tuple[str, Record]:
            if _came_from(card, session):
                raise InvalidInput(f"this session wrote {card.key}, so only a later session's report counts")
            if not session and card.source == "agent":
                raise InvalidInput(f"an agent wrote {card.key}, so report through the skill tool, or name the session")
            if _mark(session) not in record.loaded:
                raise InvalidInput(f"load {card.key} and follow it, and then report once on how that went")
            return card.state, replace(record, loaded=tuple(each for each in record.loaded if each != _mark(session)))

        self._use(name, answered)
        return self.credit(name, worked, session)

    def touch(self, name: str) -> Skill:
        """It was used, and it is not known how that went."""
        now = self._desk.clock()
        return self._use(name, lambda card, record: (card.state, replace(record, last_used=now)))

    def candidates(self) -> list[Skill]:
        """Cold skills that worked when last tried. The replay check stands between them and `promote`."""
        return [each for each in self.all() if standing.is_candidate(each, self._record(self.cards.get(each.id)))]

    def promote(self, name: str, operation: Operation | None = None) -> Skill:
        card = self.card(name)
        if card.id not in {each.id for each in self.candidates()}:
            raise InvalidInput(f"{card.key} is not a cold skill with a record of success")
        self.cards.change(card.id, lambda each: replace(each, state="active", promoted=self._desk.clock()), operation)
        return self.get(name)

    def age(self, night: Sleep) -> Iterator[str]:
        if not night.dry_run:
            self.keeping.refresh()
        for card in self.keeping.present().values():
            state = standing.state_when_idle(card, self._record(card), night.now)
            if state != card.state and night.left() > 0:
                if not night.dry_run:
                    self.cards.change(card.id, lambda each: replace(each, state=state), night.operation)  # noqa: B023
                yield f"The skill {card.key} is {state}, for want of use."

    def _use(self, name: str, change: Callable[[Card, Record], tuple[str, Record]]) -> Skill:
        with self.keeping.current():
            card = self.card(name)
            state, record = change(card, had := self._record(card))
            if record != had:
                self._records.put(record)
            if state != card.state:
                card = self.cards.change(card.id, lambda each: replace(each, state=state))
        return self._skills([card])[0]

    def _twin(self, source: str, name: str, scope: str) -> Card | None:
        return next(
            (each for each in self.keeping.present().values() if _identity(each) == (source, name, scope)), None
        )

    def _record(self, card: Card) -> Record:
        return next(iter(self._records.find(key=card.term)), Record(key=card.term, sources=(card.id,)))

    def _skills(self, cards: Sequence[Card]) -> list[Skill]:
        records = {each.key: each for each in self._records.open(scopes.EVERY)} if cards else {}
        problems, blank = self.keeping.problems, Record()
        return [standing.as_skill(card, records.get(card.term, blank), problems.get(card.key, "")) for card in cards]


def _mark(session: str) -> str:
    return digest(session)[:8]


def _came_from(card: Card, session: str) -> bool:
    return bool(session) and entries.source_name(session) in card.sources


def _identity(card: Card) -> tuple[str, str, str]:
    return card.source, card.given_name, card.scope
