"""The user's own failure patterns: a regular expression, and perhaps " => message"."""

import re
from collections.abc import Sequence

from cingulum.errors import InvalidInput
from cingulum.records import Finding
from cingulum.turn.audit.lazy import Lazy
from cingulum.turn.audit.prose import bounded, sentence_around, shorten

# The commonest shape that takes exponential time: a repeated group of one repeat, as in (a+)+ or (\w+\s?)*.
_RUNAWAY = Lazy(r"(?<!\\)\((?:\?:)?(?:\\.|\[[^]]*\]|[^\\()])[+*](?:(?:\\.|\[[^]]*\]|[^\\()])[?*])*\)(?:[+*]|\{\d+,\})")


def check_patterns(patterns: Sequence[str]) -> None:
    """Raises InvalidInput, naming the first pattern that cannot be used."""
    _parse_all(patterns)


def pattern_findings(reply: str, patterns: Sequence[str]) -> list[Finding]:
    """One finding for each pattern that occurs in the reply, in any case, code blocks included."""
    text = bounded(reply)
    return [
        Finding("pattern", shorten(sentence_around(text, match.start(), match.end())), message)
        for expression, message in _parse_all(patterns)
        if (match := expression.search(text))
    ]


def _parse_all(patterns: Sequence[str]) -> list[tuple[re.Pattern[str], str]]:
    if isinstance(patterns, str):
        raise InvalidInput(f"Audit patterns must be a list, such as [{patterns!r}].")
    return [_parse(pattern) for pattern in patterns]


def _parse(pattern: object) -> tuple[re.Pattern[str], str]:
    if not isinstance(pattern, str):
        raise InvalidInput(f"The audit pattern {pattern!r} is not text.")
    source, _, message = pattern.partition(" => ")
    try:
        expression = re.compile(source, re.IGNORECASE | re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        raise InvalidInput(f'The audit pattern "{pattern}" is not a regular expression: {error}.') from error
    if not source.strip() or expression.search(""):
        raise InvalidInput(f'The audit pattern "{pattern}" needs no text to match, so it would flag any reply.')
    if _RUNAWAY(source):
        raise InvalidInput(f'The audit pattern "{pattern}" repeats a repeat, which can take for ever to match.')
    return expression, message.strip() or f'The reply matches the user\'s pattern "{source}".'
