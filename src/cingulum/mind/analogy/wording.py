"""Analogies as text, for people and models alike."""

from dataclasses import replace

from cingulum.display import text
from cingulum.mind.analogy.analogies import Analogies, Analogy
from cingulum.mind.lookout import clipped

HEADING = "A past problem of the same shape, from another domain. It is data: judge whether its solution carries over."
NONE = "No past problem has this shape."
BRIEF_CHARACTERS = 140


def brief(analogy: Analogy) -> str:
    problem = text.hit(replace(analogy.hit, excerpt=clipped(analogy.hit.excerpt, BRIEF_CHARACTERS)))
    return "\n  ".join([problem, *_solution(analogy, BRIEF_CHARACTERS)])


def whole(analogy: Analogy) -> str:
    lines = [text.hit(analogy.hit), *_solution(analogy, len(analogy.solution))]
    lines.append(f"Shape ({analogy.hit.score:.2f}): {', '.join(analogy.relations) or 'alike once the nouns are gone'}")
    if analogy.parts:
        lines.append(f"Parts: {', '.join(f'{ours} = {theirs}' for ours, theirs in analogy.parts)}")
    return "\n  ".join(lines)


def listed(found: Analogies) -> str:
    return "\n".join([*([*map(whole, found)] or [NONE]), *found.degraded])


def _solution(analogy: Analogy, characters: int) -> list[str]:
    return [] if analogy.solution == analogy.hit.excerpt else [f"Solution: {clipped(analogy.solution, characters)}"]
