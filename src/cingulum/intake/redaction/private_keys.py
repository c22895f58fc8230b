"""Private keys in PEM, OpenSSH, PGP and PuTTY form, whole or cut off at either end."""

from collections.abc import Iterator

from cingulum.intake.redaction.scan import Scan, Span, compiled

_ARMOUR = r"-{4,5} ?(?:(?P<begin>BEGIN)|END) [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_HEADERS = r"(?:\s*+(?:Proc-Type|DEK-Info|Version|Comment|Charset|Hash): [^\n\v]{0,200}+)*+"
# What separates the lines of a key that was quoted in a mail, concatenated in code, or listed with line numbers.
_GAP = r"""(?:[\s"'\\,>#*|→-]|\+(?=\s)|\d{1,6}+[\t→:|]){0,80}+"""
_LINE = r"[A-Za-z0-9+/=]{16,}+"
# A short last line counts only when nothing follows it, or the sentence after a cut-off key would lose a word.
_TAIL = r"""(?:\s{1,40}+[A-Za-z0-9+/=]{1,15}+(?=[\r\n\v"'\\…]|\.\.\.|\Z))?"""
_BODY = rf"{_HEADERS}(?:{_GAP}{_LINE})++{_TAIL}"
_CLOSING = rf"(?:{_GAP}[A-Za-z0-9+/=.…]++){{0,4}}?[\s\"'\\,>#*|+→\d]{{0,80}}+-{{4,5}} ?END [A-Z0-9 ]{{1,44}}-{{4,5}}"
_SHORT_BODY = r"\s++[A-Za-z0-9+/=.…\s]{4,200}+-----END [A-Z0-9 ]{1,44}-----"
_REVERSED_BODY = r"(?:\s*+[A-Za-z0-9+/=]{1,15}+(?=\s)){0,2}+(?:\s*+[A-Za-z0-9+/=]{16,}+)++"
_PUTTY = r"Private-Lines: \d+\s+([A-Za-z0-9+/=]++(?:\s++[A-Za-z0-9+/=]++(?![-:]))*+)"
_KIND = "private-key"


def find(scan: Scan) -> Iterator[Span]:
    text = scan.text
    if "PRIVATE KEY" in text:
        yield from _armoured(text)
    if "Private-Lines" in text:
        yield from (Span(*match.span(1), _KIND) for match in compiled(_PUTTY).finditer(text))


def _armoured(text: str) -> Iterator[Span]:
    """An armour line with no key beside it, as in code that parses keys, is left."""
    position = 0
    while armour := compiled(_ARMOUR).search(text, position):
        start, end = armour.span()
        if armour["begin"]:
            if body := compiled(rf"{_BODY}(?:{_CLOSING})?|{_SHORT_BODY}").match(text, end):
                end = body.end()
                yield Span(start, end, _KIND)
        elif body := compiled(_REVERSED_BODY).match(text[position:start][::-1]):
            yield Span(start - body.end(), end, _KIND)
        position = end
