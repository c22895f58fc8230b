"""Runs every rule over one reply."""

from collections.abc import Iterator, Sequence
from itertools import islice

from cingulum.records import Evidence, Finding
from cingulum.turn.audit.backing import Backing
from cingulum.turn.audit.claims import claims_in
from cingulum.turn.audit.denials import denies_memory
from cingulum.turn.audit.figures import figures_in
from cingulum.turn.audit.patterns import pattern_findings
from cingulum.turn.audit.prose import Prose, read_prose, shorten
from cingulum.turn.audit.receipts import Receipts
from cingulum.turn.audit.trail import Trail

# Findings go into the next prompt, where a long list is ignored. No kind may crowd out the others.
MOST_FINDINGS = 4
MOST_OF_A_KIND = 2
# Each figure may cost a pass over all the evidence.
MOST_FIGURES = 60


def examine(
    reply: str,
    evidence: Sequence[Evidence],
    *,
    known: str = "",
    searched: bool = False,
    patterns: Sequence[str] = (),
) -> list[Finding]:
    """A few faults, or one word of praise, or nothing.

    `evidence` is in order. Numbers in `known` need no other receipt. `searched` says that memory was searched.
    """
    prose, trail = read_prose(reply), Trail(evidence)
    claims, praise = _claims(prose, trail)
    kinds = (
        claims,
        list(islice(_numbers(prose, trail, known), MOST_OF_A_KIND)),
        [] if searched or trail.has("recall") else list(islice(_denials(prose), 1)),
        pattern_findings(reply, patterns),
    )
    spare = MOST_FINDINGS - sum(1 for found in kinds if found)
    faults: list[Finding] = []
    for found in kinds:
        more = found[1 : 1 + spare]
        faults += found[:1] + more
        spare -= len(more)
    return faults or praise


def _claims(prose: Prose, trail: Trail) -> tuple[list[Finding], list[Finding]]:
    backing = Backing(prose, trail)
    faults: dict[str, Finding] = {}
    praise: list[Finding] = []
    for sentence in prose.sentences:
        verdicts = [backing.judge(claim) for claim in claims_in(sentence)]
        quote = shorten(sentence.quote)
        if gap := next((verdict.gap for verdict in verdicts if verdict.gap), ""):
            faults.setdefault(gap, Finding("claim", quote, gap))
        elif not praise and any(verdict.proven for verdict in verdicts):
            praise = [Finding("praise", quote, "The claim was checked before it was made.")]
        if len(faults) == MOST_OF_A_KIND:
            break
    return list(faults.values()), praise


def _numbers(prose: Prose, trail: Trail, known: str) -> Iterator[Finding]:
    receipts = Receipts(trail, known, prose)
    figures = (
        (sentence, figure)
        for sentence in prose.sentences
        for figure in figures_in(sentence, prose, worked=bool(trail.evidence), edited=trail.has("edit", "tidy"))
    )
    reported = None
    for sentence, figure in islice(figures, MOST_FIGURES):
        if sentence is not reported and not receipts.cover(figure):
            reported = sentence
            yield Finding("number", shorten(sentence.quote), f'No output shows "{figure.text}" or leads to it.')


def _denials(prose: Prose) -> Iterator[Finding]:
    for sentence in prose.sentences:
        if denies_memory(sentence.text):
            yield Finding("denial", shorten(sentence.quote), "Memory was not searched before this was said.")
