"""`brain.ideas`: diverge over distant memories, then converge on what breaks no constraint. Nothing is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.cognition.fence import fenced
from cingulum.errors import InvalidInput, ModelUnavailable
from cingulum.intake import gate
from cingulum.intake.screening import screen
from cingulum.mind.creativity import NAME, material, spread, wording
from cingulum.mind.creativity.constraints import Bounds
from cingulum.mind.creativity.material import Material, title
from cingulum.mind.own_words import content
from cingulum.mind.user_model.statements import stance
from cingulum.mind.user_model.user import User
from cingulum.models.language.chain import NO_MODEL
from cingulum.records import MAX_TITLE_CHARACTERS, Hit

MOST_IDEAS, MOST_CONSTRAINTS = 20, 20
CANDIDATES = 60
# A model is asked for more than are wanted, since some will be dropped.
SPARE, TOKENS_AN_IDEA = 3, 120
SAME_IDEA = 0.92
TOPIC_CHARACTERS = 2000


@dataclass(frozen=True, slots=True, kw_only=True)
class Idea:
    """`originality` is how far apart its sources are, from 0 to 1, and `elaboration` how many words it adds to them."""

    text: str
    sources: Sequence[Hit]
    originality: float
    elaboration: int


@dataclass(frozen=True, slots=True)
class Dropped:
    """An idea, or a memory that would have gone into one, and the constraint that it breaks."""

    text: str
    constraint: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Ideas:
    """`fluency` counts the ideas and `flexibility` their kinds; the other two scores are means.

    `notes` say what it had to do without.
    """

    ideas: Sequence[Idea]
    fluency: int
    flexibility: int
    originality: float
    elaboration: float
    dropped: Sequence[Dropped]
    notes: Sequence[str]


@dataclass
class Worded:
    pair: int
    idea: str


@dataclass
class Brainstormed:
    ideas: list[Worded]


@dataclass
class Breach:
    idea: int
    constraint: int


@dataclass
class Breaches:
    breaches: list[Breach]


class Brainstorm:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach

    def ideas(self, topic: str, limit: int, constraints: Sequence[str], scope: str | None, use_model: bool) -> Ideas:
        reach = self._reach
        reach.require(NAME)
        topic, stated = _checked(topic, constraints)
        if gate.count(limit, "the limit") > MOST_IDEAS:
            raise InvalidInput(f"the limit can be at most {MOST_IDEAS}")
        scope = reach.desk.store.scope if scope is None else scopes.checked(scope, reading=True)
        bounds = Bounds(reach, scope, stated, self._dislikes(scope))
        round = _Round(reach, topic, material.gather(reach, topic, scope, CANDIDATES), bounds)
        result = round.run(limit, use_model)
        reach.desk.churn.ran((NAME, bool(result.ideas), bool(result.ideas)))
        return result

    def _dislikes(self, scope: str) -> list[str]:
        traits = self._reach.part(User).traits(sort="taste", scope=scope) if self._reach.is_on("user_model") else []
        return [each.text for each in traits if stance(each.text).against]


def _checked(topic: object, constraints: object) -> tuple[str, list[str]]:
    cleaner = gate.Gate()
    if not (cleaned := cleaner.clean(topic, "the topic").strip()[:TOPIC_CHARACTERS]):
        raise InvalidInput("the topic is empty")
    if not isinstance(constraints, list | tuple) or len(constraints) > MOST_CONSTRAINTS:
        raise InvalidInput(f"constraints must be a list of at most {MOST_CONSTRAINTS} texts")
    stated = [" ".join(cleaner.clean(each, "a constraint").split()) for each in constraints]
    if not all(0 < len(each) <= MAX_TITLE_CHARACTERS for each in stated):
        raise InvalidInput(f"a constraint must have 1 to {MAX_TITLE_CHARACTERS} characters")
    return cleaned, stated


class _Round:
    def __init__(self, reach: Reach, topic: str, stuff: Material, bounds: Bounds) -> None:
        self._reach, self._topic, self._stuff, self._bounds = reach, topic, stuff, bounds
        self._chain = reach.desk.models.invited
        self._dropped: list[Dropped] = []
        self._notes = list(stuff.degraded)

    def run(self, limit: int, use_model: bool) -> Ideas:
        seeds: list[int] = []
        for at in self._stuff.order:
            if len(seeds) < 2 * limit and self._passes(title(self._stuff.hits[at])):
                seeds.append(at)
        pairs = spread.pairs(seeds, self._stuff.alike, limit + SPARE)
        if not self._stuff.order:
            self._notes.append("No memory bears on the topic, and ideas are drawn from memories.")
        ideas = self._worded(pairs) if pairs and use_model else None
        if ideas is None:
            ideas = [self._idea(wording.prompt(at, self._sources(pair)), pair, False) for at, pair in enumerate(pairs)]
        ideas = ideas[:limit]
        # The words of a template are the same in all, and would make them look alike.
        gists = [each.text if each.elaboration else " ".join(map(title, each.sources)) for each in ideas]
        return Ideas(
            ideas=ideas,
            fluency=len(ideas),
            flexibility=spread.kinds(material.likeness(self._reach, gists)),
            originality=round(fmean([each.originality for each in ideas] or [0]), 3),
            elaboration=round(fmean([each.elaboration for each in ideas] or [0]), 1),
            dropped=self._dropped,
            notes=[*self._notes, *self._bounds.notes],
        )

    def _passes(self, text: str) -> bool:
        # A dislike is a memory too, and is no breach of itself.
        if (broken := self._bounds.broken_by(text)) and broken.rstrip(".") != text.rstrip("."):
            self._dropped.append(Dropped(text, broken))
        return not broken

    def _sources(self, pair: Sequence[int]) -> list[Hit]:
        return [self._stuff.hits[at] for at in pair]

    def _idea(self, text: str, pair: Sequence[int], is_worded: bool) -> Idea:
        sources = self._sources(pair)
        added = content(text).difference(content(self._topic), *(content(title(each)) for each in sources))
        apart = min(1.0, max(0.0, 1 - float(self._stuff.alike[pair[0], pair[-1]])))
        return Idea(text=text, sources=sources, originality=round(apart, 3), elaboration=len(added) * is_worded)

    def _worded(self, pairs: Sequence[Sequence[int]]) -> list[Idea] | None:
        """None if no model could word them."""
        if not self._chain:
            self._notes.append(f"These are prompts to think with. Wording them as ideas needs a model: {NO_MODEL}.")
            return None
        listed = wording.numbered(["\n   ".join(map(wording.cited, self._sources(pair))) for pair in pairs])
        known = fenced(f"Also constraints:\n{wording.numbered(self._held([self._topic]))}\nPairs:\n{listed}")
        asked = f"Topic: {self._topic}\nConstraints:\n{wording.numbered(self._bounds.stated)}\n{known}"
        try:
            answer = self._chain.structured(wording.WRITE, asked, Brainstormed, NAME, TOKENS_AN_IDEA * (len(pairs) + 1))
        except ModelUnavailable as error:
            self._notes.append(f"These are prompts to think with, since no model worded them: {error}.")
            return None
        said = {each.pair: " ".join(gate.Gate().clean(each.idea, "an idea").split()) for each in answer.ideas}
        usable = [(text, pair) for at, pair in enumerate(pairs, 1) if (text := said.get(at)) and not screen(text)]
        if not usable:
            self._notes.append("These are prompts to think with, since the model gave no usable idea.")
            return None
        alike = material.likeness(self._reach, [text for text, _ in usable])
        fresh = [each for at, each in enumerate(usable) if not (alike[at, :at] >= SAME_IDEA).any()]
        return self._judged([self._idea(text, pair, True) for text, pair in fresh if self._passes(text)])

    def _held(self, texts: Sequence[str]) -> list[str]:
        hits = {title(hit): hit for text in texts for hit in self._bounds.bearing_on(text)}
        return [wording.cited(hit) if hit.id else f"[quote] The user said: {hit.text}" for hit in hits.values()]

    def _judged(self, ideas: list[Idea]) -> list[Idea]:
        """A model knows that bacon is meat, and what a thing costs."""
        texts = [each.text for each in ideas]
        if not (ideas and (bounds := [*self._bounds.stated, *self._held(texts)])):
            return ideas
        asked = fenced(f"Constraints:\n{wording.numbered(bounds)}\nIdeas:\n{wording.numbered(texts)}")
        try:
            found = self._chain.structured(wording.JUDGE, asked, Breaches, NAME).breaches
        except ModelUnavailable as error:
            self._notes.append(f"The model did not check these against the constraints: {error}.")
            return ideas
        broken = {each.idea: bounds[each.constraint - 1] for each in found if 0 < each.constraint <= len(bounds)}
        self._dropped += [Dropped(text, broken[at]) for at, text in enumerate(texts, 1) if at in broken]
        return [each for at, each in enumerate(ideas, 1) if at not in broken]
