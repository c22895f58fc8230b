"""The tools that keep, find, read and forget. Each gives text for a model, or raises a cingulum.Error."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from pydantic import Field

from cingulum.brain import Brain
from cingulum.cognition.dates import parse_moment
from cingulum.cognition.scopes import EVERY
from cingulum.display import tending, text
from cingulum.errors import InvalidInput, NotFound
from cingulum.records import About, Effort, Hit, Kind, Link, Memory, RecallOptions, StoredTurn, Within
from cingulum.toolbox.pages import PAGE_CHARACTERS, PAGE_TURNS, page
from cingulum.turn import grounding

MAX_HITS = 50
RESEARCH_HITS = 12
# The share of a title's words, by rarity, that a turn must hold.
SAYS_THE_SAME, MOST_STILL_SAYING = 0.5, 4
DECLINED = "The user said no, so it is kept."
WRITE_UP = "Evidence, best first. Answer from it, cite the ids that you use, and say what it leaves open."
SETTLE = 'remember it again with replaces set to that id. If both are true, do so with links {id: "related"}'
StatedLink = Literal["supports", "contradicts", "causes", "requires", "part_of", "mentions", "related"]
Holding = Literal["fact", "thread", "done"]


def _may_show(version: Memory, present: Memory) -> bool:
    return version.standing != "quarantined" or version.text == present.text


class MemoryTools:
    """`session` names the conversation that is calling, and `on_hits` hears what each search showed it."""

    def __init__(
        self,
        brain: Brain,
        session: Callable[[], str],
        on_hits: Callable[[Sequence[Hit]], object] = lambda _: None,
        page_characters: int = PAGE_CHARACTERS,
    ) -> None:
        self._brain = brain
        self._session = session
        self._on_hits = on_hits
        self._page_characters = page_characters
        self._hinted: set[tuple[str, str]] = set()

    def remember(
        self,
        title: Annotated[str, Field(description="One line that states the fact")],
        body: Annotated[str, Field(description="Why, and how to apply it")] = "",
        kind: Annotated[Kind | None, Field(description="scar: a failure not to repeat. status: true for days")] = None,
        about: Annotated[About | None, Field(description="user is seen in every project")] = None,
        replaces: Annotated[str | None, Field(description="Id of the memory that this makes outdated")] = None,
        links: Annotated[
            dict[str, StatedLink] | None, Field(description="Ids of other memories, and how this bears on each")
        ] = None,
        for_now: Annotated[
            Holding | None, Field(description="Hold it for this conversation only; status lists it")
        ] = None,
    ) -> str:
        """Keep one settled fact for later conversations."""
        if for_now and (body or replaces or links):
            raise InvalidInput("for_now takes only a title")
        if for_now == "done":
            return "Released." if self._brain.working.release(self._session(), title) else "That was not being held."
        if for_now:
            slot = self._brain.working.hold(self._session(), title, thread=for_now == "thread")
            return f"Held. It recurs, so it is also kept as {text.short(slot.memory)}." if slot.memory else "Held."
        stated = [Link(type, id) for id, type in (links or {}).items()]
        saved = self._brain.remember(
            title, body, kind=kind, about=about, replaces=replaces, links=stated, session=self._session()
        )
        return text.saved(saved, settle=SETTLE)

    def feedback(
        self,
        helped: Annotated[tuple[str, ...], Field(description="Ids of hits that shaped your answer")] = (),
        ignored: Annotated[tuple[str, ...], Field(description="Shown, and of no use")] = (),
        worked: Annotated[
            tuple[str, ...], Field(description="Procedures or advice that you followed, with success")
        ] = (),
        failed: Annotated[tuple[str, ...], Field(description="Followed, and failed")] = (),
    ) -> str:
        """Say how recalled memories served, so that useful ones last. It never changes how far one is trusted."""
        return f"Noted for {text.plural(len(self._brain.feedback(helped, ignored, worked, failed)), 'memory')}."

    def recall(
        self,
        query: Annotated[str, Field(description="A question or description in plain words")],
        limit: int = 5,
        within: Within = "all",
        all_scopes: Annotated[bool, Field(description="Search the user's other projects too")] = False,
        task: Annotated[str, Field(description="What you are working on")] = "",
        effort: Effort = "fast",
        since: Annotated[str, Field(description="A date, as for until and as_of")] = "",
        until: str = "",
        as_of: Annotated[str, Field(description="Answer as things stood then")] = "",
        budget: Annotated[int, Field(description="Only the memories that fit in this many tokens")] = 0,
        conversation: Annotated[bool, Field(description="Open the past conversation that the query describes")] = False,
        research: Annotated[bool, Field(description="Gather evidence in rounds, for a broad question")] = False,
    ) -> str:
        """Search memories and past conversations by meaning and by words. Dates in the query are understood."""
        now = self._brain.clock().astimezone()
        options = RecallOptions(
            scope=EVERY if all_scopes else None,
            task=task,
            session=self._session(),
            effort=effort,
            since=parse_moment(since, now, "since") if since else None,
            until=parse_moment(until, now, "until", end=True) if until else None,
            as_of=parse_moment(as_of, now, "as_of", end=True) if as_of else None,
        )
        if conversation + bool(budget) + research > 1:
            raise InvalidInput("budget, conversation and research are three ways to search; choose one")
        if research and (since or until or as_of or within != "all"):
            raise InvalidInput("research searches everything; put any dates in the query")
        if research:
            return self._research(query, min(max(limit, RESEARCH_HITS), MAX_HITS), options["scope"])
        if conversation:
            episode = self._brain.episode(query, **options)
            found, shown = episode.found, text.episode(episode)
        elif budget:
            brief = self._brain.brief(query, budget, **options)
            found, shown = brief.found, text.brief(brief)
        else:
            found = self._brain.recall(query, min(limit, MAX_HITS), within=within, **options)
            shown = text.hits(found, scope=all_scopes)
        self._on_hits(found.hits)
        session = options["session"] or ""
        fresh_hints = [hint for hint in found.hints if (session, hint) not in self._hinted]
        self._hinted.update((session, hint) for hint in fresh_hints)
        return "\n".join([*found.degraded, shown, *fresh_hints])

    def read(self, id: str, start: int | None = None, skip: Annotated[int, Field(ge=0)] = 0) -> str:
        """Read a memory with its history, or a past conversation from a turn's or session's id. It says how to page."""
        item = self._item(id)
        if isinstance(item, Memory) and item.standing == "quarantined":
            return f"It is in quarantine, because it {item.reason}. Only the user can read it, in `cingulum review`."
        if isinstance(item, Memory):
            return text.memory(
                self._brain.profile(item.id),
                [each for each in self._brain.history(item.id) if _may_show(each.memory, item)],
            )
        transcript = self._brain.read(id, start=start, limit=PAGE_TURNS)
        return page(transcript, item if start is None else None, skip, self._page_characters)

    def describe(self, id: str) -> str:
        item = self._item(id)
        if isinstance(item, Memory) and item.standing == "quarantined":
            return f"the quarantined memory {text.short(item.id)}"
        if item:
            return f'"{" ".join((item.text or item.id).split())[:200]}"'
        try:
            return f"the conversation {text.session_line(self._brain.read(id, limit=1).session)}"
        except NotFound:
            raise NotFound(f"no memory, turn or session has the id {id!r}") from None

    def forget(self, id: str) -> str:
        """For a door to call once the user has agreed."""
        left, operation = self.still_saying(id), self._brain.forget(id)
        if operation is None:
            return "It was already forgotten."
        done = f"Forgotten. The user can bring it back with `cingulum undo {text.short(operation)}`."
        return (
            f"{done} These turns still say it, and can be recalled: {', '.join(map(text.short, left))}."
            if left
            else done
        )

    def still_saying(self, id: str) -> list[str]:
        """The turns that a memory was drawn from, or that say much the same."""
        if not isinstance(memory := self._item(id), Memory) or memory.standing == "quarantined":
            return []
        hits = self._brain.recall(memory.title, MOST_STILL_SAYING, within="turns").hits
        alike = [hit.id for hit in hits if hit.coverage >= SAYS_THE_SAME and not grounding.is_no_answer(hit)]
        turns = map(self._item, dict.fromkeys([*memory.sources, *alike]))
        return [each.id for each in turns if isinstance(each, StoredTurn) and each.state != "forgotten"]

    def status(self) -> str:
        """What the memory holds, the project's scope, what is held for now, and anything that is degraded."""
        slots = self._brain.working.slots(self._session())
        return "\n".join([text.status(self._brain.status()), *tending.slots(slots)])

    def _research(self, question: str, limit: int, scope: str | None) -> str:
        done = self._brain.research(question, limit, scope=scope, session=self._session(), use_model=False)
        self._on_hits(done.evidence)
        lines = [text.hit(each, scope=scope == EVERY) for each in done.evidence]
        missing = [f"Not found: {'; '.join(done.missing)}"] if done.missing else []
        return "\n".join([*done.degraded, WRITE_UP if lines else text.NOTHING_SOLID, *lines, *missing])

    def _item(self, id: str) -> Memory | StoredTurn | None:
        try:
            return self._brain.get(id)
        except NotFound:
            return None
