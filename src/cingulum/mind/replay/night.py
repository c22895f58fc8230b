"""One night's dreams: take themes in turn, skip what was tried or rejected, and put a few into quarantine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from cingulum.attention.protocol import Sleep
from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.display.text import plural, short
from cingulum.errors import ModelUnavailable, NotFound
from cingulum.extraction.grounds import content
from cingulum.index.sight import Sight
from cingulum.intake import gate, remember
from cingulum.intake.ledger import Entry
from cingulum.mind.replay import support, themes
from cingulum.mind.replay.dreaming import Dream, Dreamer
from cingulum.mind.replay.episodes import Past
from cingulum.mind.replay.themes import Theme
from cingulum.records import Kind, Memory
from cingulum.store import experience

# A person has to read each. Nothing is added to a pile that is not being read.
DREAMS_A_NIGHT, MOST_WAITING = 3, 12
THEMES_A_NIGHT = 12
ATTEMPTS_KEPT = 2000
# The share of their words that makes two dreams one, and the cosine at which a memory says it already.
SAME_WORDS, SAID_ALREADY = 0.6, 0.85
REASONS = {
    "generalisation": "is a dream: a generalisation of episodes that repeat",
    "revision": "is a dream: a revision of a belief that later episodes contradict",
    "tension": "is a dream: a question on two memories that pull against each other",
}


@dataclass(frozen=True, kw_only=True)
class Attempt(Entry):
    """A theme that was "dreamt", or came to "nothing". It holds ids alone, and outlasts an undo or an erasure."""

    KIND = "dream_attempt"

    sort: str = ""
    held: str = ""
    among: tuple[str, ...] = ()

    def covers(self, theme: Theme) -> bool:
        if self.key == theme.key or self.state != "dreamt" or (self.sort == "tension") != (theme.sort == "tension"):
            return self.key == theme.key
        shared = sum(each.item.id in self.among for each in theme.sources)
        is_same_belief = theme.held is not None and theme.held.item.id == self.held
        if theme.sort == "generalisation":
            return shared >= themes.CONTRADICTED_DAYS
        return is_same_belief and bool(shared)


class Dreaming:
    def __init__(self, reach: Reach, night: Sleep) -> None:
        self._reach, self._night = reach, night
        self._store = reach.desk.store.seen_from(scopes.EVERY)
        self._attempts = reach.ledger(Attempt).find()
        self._earlier = experience.dreams(self._store)
        self._dreamer = Dreamer(reach.keeper.entailer, None if night.dry_run else reach.desk.models.background)

    def run(self) -> Iterator[str]:
        waiting = sum((each.standing, each.state) == ("quarantined", "current") for each in self._earlier)
        if (room := min(DREAMS_A_NIGHT, MOST_WAITING - waiting)) <= 0:
            yield f"Dreamt nothing, while {plural(waiting, 'dream')} wait in `cingulum review`."
            return
        past, tried = Past(self._reach.desk, self._night.now, self._night.left), 0
        for theme in self._themes(past):
            if self._night.left() <= 0 or not room or tried == THEMES_A_NIGHT:
                yield from ["Ran out of time, and goes on another night."] * (self._night.left() <= 0)
                break
            if theme is None or any(each.covers(theme) for each in self._attempts):
                continue
            meant, tried = theme._replace(sources=list(filter(past.is_meant, theme.sources))), tried + 1
            try:
                dream = self._dreamer.dream(meant)
            except ModelUnavailable as error:
                yield f"Dreamt nothing, since a dream is checked against its sources first: {error}."
                break
            line = self._keep(dream) if dream and not self._is_known(dream) else ""
            self._note(theme, "dreamt" if dream else "nothing")
            room -= bool(line)
            yield from [line] * bool(line)
        yield from dict.fromkeys(self._dreamer.remarks)

    def _themes(self, past: Past) -> Iterator[Theme | None]:
        """Revisions come first, since a generalisation of the same episodes would miss the point."""
        episodes, left = past.episodes(), self._night.left
        tried, until = 0, left() / 2
        for theme in themes.revisions(past, episodes):
            tried += theme is not None and not any(each.covers(theme) for each in self._attempts)
            if left() < until or tried > THEMES_A_NIGHT // 2:
                break
            yield theme
        rest = themes.generalisations(episodes), themes.tensions(past, self._store, self._night.now)
        yield from chain.from_iterable(zip_longest(*rest))

    def _is_known(self, dream: Dream) -> bool:
        """It was dreamt before, whatever became of that, or a memory says so already."""
        theme, words = dream.theme, content(support.bare(dream.title))
        for other in (each for each in self._earlier if each.scope in scopes.lineage(theme.scope)):
            theirs = content(support.bare(other.title))
            if len(words & theirs) >= SAME_WORDS * len(words | theirs):
                return True
        if theme.sort == "tension":
            return False
        sight = Sight(theme.scope, "memories", kinds=("fact", "rule", "decision", "procedure", "scar"))
        hits = self._reach.search(support.bare(dream.title), sight, 3, "fast").hits
        return any(
            words <= content(hit.text) or (hit.likeness or 0) >= SAID_ALREADY
            for hit in hits
            if not hit.outdated and hit.id not in theme.ids
        )

    def _keep(self, dream: Dream) -> str:
        """Its words are for review alone, so the report gives ids."""
        theme = dream.theme
        what = f"a {theme.sort} from {', '.join(map(short, theme.ids))}"
        if self._night.dry_run:
            return f"Would propose {what}."
        belief = theme.held.item if theme.held and theme.sort == "revision" else None
        kind: Kind = belief.kind if isinstance(belief, Memory) else "fact"
        memory = remember.draft(
            gate.Gate(),
            dream.title,
            dream.body,
            kind=kind,
            about=None,
            origin="dream",
            scope=theme.scope,
            home_scope=theme.scope,
            at=max(each.item.at for each in theme.sources),
            now=self._night.now,
        )
        memory = replace(memory, sources=theme.ids, reason=REASONS[theme.sort])
        replaces = belief.id if belief and belief.scope == theme.scope else None
        key = experience.DREAM_KEY + theme.key
        try:
            saved = self._reach.keeper.admit(memory, self._night.operation, key=key, replaces=replaces)
        except NotFound:  # A source was erased meanwhile.
            return ""
        self._earlier.append(memory)
        return f"Proposed {what}. It waits in `cingulum review` as {short(saved.id)}." * (saved.outcome != "duplicate")

    def _note(self, theme: Theme, state: str) -> None:
        held, among = theme.held.item.id if theme.held else "", tuple(each.item.id for each in theme.sources)
        self._attempts.append(Attempt(key=theme.key, state=state, sort=theme.sort, held=held, among=among))
        if not self._night.dry_run:
            with self._reach.ledger(Attempt).writing() as page:
                self._attempts[-1] = page.put(self._attempts[-1])
                for each in _surplus(self._attempts):
                    page.drop(each)
                    self._attempts.remove(each)


def _surplus(attempts: Sequence[Attempt]) -> list[Attempt]:
    return sorted(attempts, key=lambda each: each.state == "dreamt")[: max(0, len(attempts) - ATTEMPTS_KEPT)]
