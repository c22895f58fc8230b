"""Runs the rules and replaces the spans that they return."""

from bisect import bisect_right
from typing import NamedTuple

from cingulum.intake.redaction import assignments, cards, commands, identity, private_keys, prose, providers, web
from cingulum.intake.redaction.escapes import restore_offsets, unescape
from cingulum.intake.redaction.json_text import is_json, keep_json_valid
from cingulum.intake.redaction.scan import Scan, Span, compiled

# Where two rules find the same span, the earlier names it.
_RULES = (
    private_keys.find,
    providers.find,
    web.find,
    commands.find,
    cards.find,
    identity.find,
    assignments.find,
    prose.find,
)
# Removing one secret can uncover another that touched it. The bound keeps the time linear.
_MAX_PASSES = 4


class Redacted(NamedTuple):
    text: str
    kinds: tuple[str, ...]


def redact(text: str) -> Redacted:
    """Replace each secret with `[redacted:<kind>]`, and list one kind for each replacement."""
    kinds: list[str] = []
    for _ in range(_MAX_PASSES):
        edits = _edits(text)
        if not edits:
            break
        pieces, position = [], 0
        for span, quote in edits:
            pieces.append(f"{text[position : span.start]}{quote}[redacted:{span.kind}]{quote}")
            kinds.append(span.kind)
            position = span.end
        text = "".join(pieces) + text[position:]
    return Redacted(text, tuple(kinds))


def _edits(text: str) -> list[tuple[Span, str]]:
    """The spans to replace, in order, each with the quote that its marker needs."""
    scan = Scan(unescape(text))
    spans = [span for rule in _RULES for span in rule(scan)]
    if not spans:
        return []
    spans = restore_offsets(text, _merged(_outside_markers(scan.text, spans)))
    if spans and is_json(text):
        return list(keep_json_valid(text, spans))
    return [(span, "") for span in spans]


def _outside_markers(text: str, spans: list[Span]) -> list[Span]:
    markers = [match.span() for match in compiled(r"\[redacted:[a-z0-9-]{1,40}\]").finditer(text)]
    ends = [end for _, end in markers]

    def touches_marker(span: Span) -> bool:
        following = bisect_right(ends, span.start)
        return following < len(markers) and markers[following][0] < span.end

    return [span for span in spans if not touches_marker(span)]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged
