"""Fits spans to a JSON document, so that it still parses after they are replaced."""

import json
from collections.abc import Iterator

from cingulum.intake.redaction.scan import Span, compiled

_STRING_OR_NUMBER = r'"(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*+'
_ESCAPE = r"\\(?:u....|.)"


def is_json(text: str) -> bool:
    """Whether the text is an object, an array or a string, or several in a row as in JSON Lines."""
    decoder = json.JSONDecoder(parse_int=str)  # converting a very long integer raises
    position = 0
    while opening := compiled(r'\s*+(?=[{\["])').match(text, position):
        try:
            _, position = decoder.raw_decode(text, opening.end())
        except (ValueError, RecursionError):
            return False
    return not text[position:].strip()


def keep_json_valid(text: str, spans: list[Span]) -> Iterator[tuple[Span, str]]:
    """Clip each span to the string that it starts in. A number is replaced whole, by a marker in quotes."""
    escapes = compiled(_ESCAPE).finditer(text)
    escape_start = {inside: escape.start() for escape in escapes for inside in range(escape.start() + 1, escape.end())}
    tokens = compiled(_STRING_OR_NUMBER).finditer(text)
    token = next(tokens, None)
    for start, end, kind in spans:
        while token and token.end() <= start:
            token = next(tokens, None)
        if token is None or start < token.start():
            continue
        if text[token.start()] != '"':
            yield Span(*token.span(), kind), '"'
            token = next(tokens, None)
            continue
        start = max(escape_start.get(start, start), token.start() + 1)
        end = min(escape_start.get(end, end), token.end() - 1)
        if start < end:
            yield Span(start, end, kind), ""
