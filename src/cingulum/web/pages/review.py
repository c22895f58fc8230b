"""The review queue."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from cingulum.errors import InvalidInput
from cingulum.inside.review import MOST_COUNTED, Queue, ShownReview
from cingulum.inside.skills import SkillReader
from cingulum.intake import gate
from cingulum.intake.review import Keep, Ruling
from cingulum.intake.screening import reveal
from cingulum.web import differences
from cingulum.web.rendering import counted
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Visit

# The sections in their order, each with as many cases as a person reads before deciding on them all.
PAGE = {"conflict": 10, "quarantined": 20, "change": 10, "new": 20, "skills": 5, "routines": 10}
# A longer skill is read, and so approved, on its own page.
SKILL_BYTES = 8000
_RULED = {"verify": "Verified", "pin": "Verified and pinned", "reject": "Rejected"}
_SETTLED = {"first": "Kept the first.", "second": "Kept the second.", "both": "Kept both."}


class Section(NamedTuple):
    """`further` is how many to skip for its next page, or 0."""

    name: str
    waiting: str
    cases: list[Any]
    further: int


def show(visit: Visit, problem: str = "", typed: Mapping[str, str] | None = None) -> Answer:
    if (only := visit.get("only")) and only not in PAGE:
        raise InvalidInput(f"the sections are {', '.join(PAGE)}")
    skip, queue = visit.number("skip") if only else 0, visit.part(Queue)
    sizes = {name: size if only in ("", name) else 0 for name, size in PAGE.items()}
    found: dict[str, tuple[int, list[Any]]] = queue.cases(skip, sizes)
    for name, every in (("skills", queue.skills()), ("routines", queue.routines())):
        found[name] = len(every), [*every[skip : skip + sizes[name]]]
    sections = [
        Section(name, _count(count), cases, skip + len(cases) if count > skip + len(cases) else 0)
        for name, (count, cases) in found.items()
        if count
    ]
    files = {each.id: visit.part(SkillReader).files(each) for each in found["skills"][1]}
    return visit.render(
        "review.html",
        status=400 if problem else 200,
        problem=problem,
        typed=typed,
        only=only,
        sections=sections,
        files={id: each for id, each in files.items() if sum(file.size for file in each) <= SKILL_BYTES},
        reveal=reveal,
        sides=_sides,
    )


def _sides(one: str, other: str) -> list[list[tuple[str, bool]]]:
    """Each text in pieces, with whether the other lacks the piece."""
    one, other = reveal(one), reveal(other)
    runs, sides = differences.between(one, other), []
    for whole, foreign in ((one, "ins"), (other, "del")):
        pieces = [(run.text, run.mark != "same") for run in runs if run.mark != foreign]
        # What is kept is verified, so it goes unmarked rather than abridged.
        sides.append(pieces if "".join(text for text, _ in pieces) == whole else [(whole, False)])
    return sides


def _count(count: int) -> str:
    return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count)


def decide(visit: Visit) -> Answer:
    ruling = gate.choice(visit.get("ruling"), Ruling, "the decision")
    if not visit.all("shown"):
        return visit.done("Select some memories first.")
    ruled = _shown(visit)[0].rule_on_all(ruling)
    said = [f"{_RULED[ruling]} {counted(ruled.decided, 'memory', 'memories')}."] if ruled.decided else []
    if ruled.passed_over:
        said.append(f"Left {counted(ruled.passed_over, 'memory', 'memories')} that had changed in the meantime.")
    return visit.done(" ".join(said), undo=[ruled.operation])


def settle(visit: Visit) -> Answer:
    review, (first, second) = _shown(visit, exactly=2)
    if visit.get("keep") == "same":
        return visit.done("Merged into the second.", undo=[review.merge(first, into=second)])
    keep = gate.choice(visit.get("keep"), Keep, "what to keep")
    return visit.done(_SETTLED[keep], undo=[review.settle(first, second, keep=keep)])


def edit(visit: Visit) -> Answer:
    review, (id,) = _shown(visit, exactly=1)
    try:
        saved = review.reword(id, visit.get("title"), visit.get("body"))
    except InvalidInput as error:
        return show(visit, str(visit.told(error)), {name: visit.get(name) for name in ("shown", "title", "body")})
    if not saved.operation:
        return visit.done("Verified as it was.", undo=[review.verify(id)])
    said = "Saved, but held in quarantine." if saved.outcome == "quarantined" else "Corrected and verified."
    return visit.done(said + " A secret was taken out." * bool(saved.redacted), undo=[saved.operation])


def _shown(visit: Visit, exactly: int | None = None) -> tuple[ShownReview, list[str]]:
    """A form names each memory as `id:version`."""
    named = dict(each.rpartition(":")[::2] for each in visit.all("shown"))
    is_sound = all(id and version.isdecimal() and len(version) < 10 for id, version in named.items())
    if not is_sound or len(named) > MOST_COUNTED or exactly not in (None, len(named)):
        raise InvalidInput("the form does not say which memories were shown; reload the page")
    versions = {gate.name(id, "the id"): int(version) for id, version in named.items()}
    return visit.part(Queue).as_shown(versions), list(versions)


ROUTES: list[Page | Action] = [
    Page("/review", show),
    Action("/review/decide", decide),
    Action("/review/settle", settle),
    Action("/review/edit", edit),
]
