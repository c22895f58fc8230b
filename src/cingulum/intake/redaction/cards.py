"""Payment cards, their security codes, and IBANs."""

from collections.abc import Iterator

from cingulum.intake.redaction import checksums
from cingulum.intake.redaction.scan import Scan, Span, compiled

# These two search the text's shape. A card is never part of a word, a UUID, a decimal or a longer number.
_CARD = (
    r"0000(?<![0aA]0000)(?<!0[.-]0000)(?<![aA]0000-0000)"
    r"(?:0{9,15}|(?P<gap>[ .?-])(?:0000(?P=gap)0000(?P=gap)0000(?:(?P=gap)000)?|000000(?P=gap)0{4,5}))(?![0aA]|[.-]0)"
)
_IBAN = r"AA00(?<![0aA]AA00)(?: ?[A0]){11,30}"

_ISSUED = (
    r"(?:4\d{3}|5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720|220[0-4]|6011|64[4-9]\d|6[25]\d\d|35[2-8]\d)\d{12}"
    r"|3[47]\d{13}|3(?:0[0-5]|[689]\d)\d{11}"
)
_CARD_LABEL = r"(?i)card|visa|amex|maestro|credit|debit|\b(?:cc|pan)(?:\b|_)"
_ID_LABEL = r"(?:(?i:\bid|_id|order|trace|span|seed|offset|nonce|timestamp|tracking|serial)|Id|ID)s?\W{1,6}\Z|[/_]\Z"
_SECURITY_CODE = r"""cv[vc]2?(?: code| number)?(?: is|\\*["']? ?[:=])? ?\\*["']?(\d{3,4})\b"""
_IBAN_COUNTRIES = (
    r"A[DELTZ]|B[AEGHIRY]|C[HRYZ]|D[EJKO]|E[EGS]|F[IKOR]|G[BEILRT]|H[NRU]|I[ELQST]|JO|K[WZ]|L[BCITUVY]|M[CDEKNRTU]"
    r"|N[ILO]|OM|P[KLST]|QA|R[OSU]|S[ACDEIKMOTV]|T[LNR]|UA|V[AG]|XK|YE"
)
_SHORTEST_IBAN = 15


def find(scan: Scan) -> Iterator[Span]:
    if "000" not in scan.shape:
        return
    for match in compiled(_CARD).finditer(scan.shape):
        start, end = match.span()
        # Three digits after a grouped card may be the end of a long number, or its security code.
        for stop in (end, end - 4) if match[1] and end - start == 23 else (end,):
            if _is_card(scan.text[start:stop], scan.before(start, 40)):
                yield Span(start, stop, "card")
                break
    for match in compiled(_IBAN).finditer(scan.shape):
        yield from _iban(scan, *match.span())
    if "cv" in scan.lower:
        yield from (Span(*match.span(1), "card-code") for match in compiled(_SECURITY_CODE).finditer(scan.lower))


def _is_card(number: str, before: str) -> bool:
    digits = compiled(r"\D").sub("", number)
    if digits[0] not in "23456" or not checksums.luhn(digits):
        return False
    if compiled(_CARD_LABEL).search(before):
        return True
    # One long id in ten passes the checksum, so without a label only the common lengths count.
    is_id = digits == number and compiled(_ID_LABEL).search(before)
    return not is_id and compiled(_ISSUED).fullmatch(digits) is not None


def _iban(scan: Scan, start: int, end: int) -> Iterator[Span]:
    """Capitals that follow an IBAN, such as `BIC`, match as part of it, so each word's end is tried."""
    if not compiled(_IBAN_COUNTRIES).match(scan.text, start):
        return
    for stop in range(end, start + _SHORTEST_IBAN - 1, -1):
        if scan.shape[stop - 1] == " " or scan.shape[stop : stop + 1].isalnum():
            continue
        number = scan.text[start:stop].replace(" ", "")
        is_digest = compiled(r"[0-9A-F]{32}").fullmatch(number)
        if len(number) >= _SHORTEST_IBAN and not is_digest and checksums.iban(number):
            yield Span(start, stop, "iban")
            return
