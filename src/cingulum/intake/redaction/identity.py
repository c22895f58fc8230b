"""National identity, passport and account numbers: by a form that nothing else has, or by the label before them."""

from collections.abc import Callable, Iterator

from cingulum.intake.redaction import checksums
from cingulum.intake.redaction.scan import Scan, Span, compiled


def _is_ssn(number: str) -> bool:
    return compiled(r"(?!000|666)\d{3}(?!00)\d\d(?!0000)").match(number) is not None


def _is_national_insurance(number: str) -> bool:
    return compiled(r"(?!BG|GB|KN|NK|NT|TN|ZZ)[^DFIQUV][^DFIOQUV]\d{6}[A-D]").match(number) is not None


def _is_chinese_resident_id(number: str) -> bool:
    region_and_birth = r"[1-8][1-7]\d{4}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])\d{3}[\dX]"
    return compiled(region_and_birth).match(number) is not None and checksums.chinese_resident_id(number)


# A literal that the text's shape must hold, the number's shape, its kind, and a check of its letters and digits.
_FORMS: tuple[tuple[str, str, str, Callable[[str], bool]], ...] = (
    ("000-00-0000", r"000-00-0000", "ssn", _is_ssn),
    ("000000A", r"AA000000A", "national-insurance", _is_national_insurance),
    ("00 00 00 A", r"AA ?00 00 00 A", "national-insurance", _is_national_insurance),
    ("000.000.000-00", r"000\.000\.000-00", "national-id", checksums.brazilian_cpf),
    ("0" * 17, r"00000000000000000[0A]", "national-id", _is_chinese_resident_id),
    ("00000000A", r"00000000A", "national-id", checksums.spanish_dni),
    ("AA00A00A000A", r"AAAAAA00A00A000A", "national-id", str.isalnum),  # the Italian fiscal code
)
_LABELS = {
    "ssn": r"ssn|social[ _-]?security|itin",
    "national-insurance": r"national[ _-]?insurance|nino|ni(?= n)",
    "passport": r"passport|reisepass|pasaporte|passeport",
    "driving-licence": r"driv(?:er'?’?s?|ing)[ _-]?licen[cs]e",
    "national-id": r"national[ _-]?id(?:entity)?|id(?:entity)? card|tax[ _-]?(?:id|file)|taxpayer|social insurance"
    r"|aadhaa?r|cpf|dni|nie|nric|bsn|pesel|personnummer|curp|steuer-?id|nhs|medicare|pan(?= card| n)|sin(?= n| is|:)",
    "card": r"(?:credit|debit)[ _-]?card|card(?=[ _-]?(?:num|no\b))",
    "bank-account": r"iban|bank[ _-]?account",
}
_LABEL = "(?<![a-z])(?:" + "|".join(f"(?:{label})()" for label in _LABELS.values()) + ")"
_LABEL_KINDS = tuple(_LABELS)
_LABELLED = (
    _LABEL + r"""(?:[ _-]?(?:card|number|num|no\b\.?|nr\b\.?|id\b|\#)){0,2}(?: is| was|'s)?[\s\\"'`*:=\#(]{1,8}+"""
    r"(?P<number>(?:[a-z]{1,5}-?|[a-z]{2} )?\d(?:[a-z\d]|[ ./-](?=\d)){4,32}+(?: [a-d](?![\w ]))?)(?!\w)"
)
_DATE_OR_VERSION = r"\d{4}[./-]\d\d?[./-]\d\d?\Z|\d\d?[./-]\d\d?[./-]\d{2,4}\Z|v?\d\d?\.\d|(?:in|on|to|of|by|at) "
# Labels are looked for only around numbers, which are rarer and faster to find.
_NUMBER = r"00(?:00|[ .-]00[ .-]?0|0[ .-]0|A00)[0aA .-]{0,32}+"
_LABEL_REACH = 50
_FEWEST_DIGITS = 4


def find(scan: Scan) -> Iterator[Span]:
    shape = scan.shape
    if "00" not in shape:
        return
    has_number = False
    for number in compiled(_NUMBER).finditer(shape):
        has_number = True
        start, end = number.span()
        if number[0].count("0") > _FEWEST_DIGITS or number[0].startswith("0000A"):
            yield from _labelled(scan.lower, max(0, start - _LABEL_REACH), end + 8)
    if has_number:
        yield from _by_form(scan)


def _labelled(lower: str, start: int, end: int) -> Iterator[Span]:
    for match in compiled(_LABELLED).finditer(lower, start, end):
        if not compiled(_DATE_OR_VERSION).match(match["number"]):
            yield Span(*match.span("number"), _LABEL_KINDS[match.groups().index("")])


def _by_form(scan: Scan) -> Iterator[Span]:
    for trigger, form, kind, is_valid in _FORMS:
        if trigger in scan.shape:
            for match in compiled(rf"(?<![0aA])(?<![0aA][.-]){form}(?![0aA]|[.-]0|-[aA])").finditer(scan.shape):
                if is_valid(compiled(r"\W").sub("", scan.text[match.start() : match.end()])):
                    yield Span(*match.span(), kind)
