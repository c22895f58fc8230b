"""An error's signature: the clause that names its cause, without what differs from one run to the next.

Anybody may have written a tool's output, so this is all of it that the faculties quote unasked.
"""

import re
from collections.abc import Sequence

from cingulum.intake.redaction import redact
from cingulum.intake.screening import gives_orders, screen
from cingulum.turn.audit.lazy import Lazy

HEAD, TAIL, LINE_CHARACTERS, SIGNATURE_CHARACTERS = 3000, 3000, 400, 110
# Of two signatures' words, the share that both have; and of one's, the share that a text must hold.
ALIKE, HELD = 0.6, 0.8
# Fewer words turn up by chance, unless one of them is a code.
FEWEST_WORDS = 3

_CODE = Lazy(r"\b(?!ERROR|EXIT|EXCEPTION)E[A-Z_]{5,}\b|\b[A-Z]{1,4}\d{3,5}\b")
_SIGNS = (
    (3, _CODE),
    (3, Lazy(r"\b[A-Z]\w+(?:Error|Exception)\b")),
    (2, Lazy(r"(?i)\b(?:error|fatal|panic|err)\b")),
    (2, Lazy(
        r"(?i)\b(?:cannot|can't|could ?n.t|unable|not (?:found|installed|set|running)|no such|denied|refused|missing"
        r"|expired|invalid|unknown|unsupported|timed? ?out|out of|in use|does not|mismatch|required?|killed)\b"
    )),
    (1, Lazy(r"(?i)\bfail|\bnot?\b")),
    # Summaries, warnings and lines of source say that something failed, and not what.
    (-4, Lazy(
        r"(?i)exit(?:ed with)? (?:code|status)|\d+ (?:failed|errors?)\b|complete log|^make\S* \*\*\*|\bwarn(?:ing)?\b"
        r"|^(?:at|raise|throw|file|except) |^traceback|elifecycle|build fail|^(?:hint|note|help)\b"
    )),
)  # fmt: skip
_COLOUR = Lazy(r"\x1b\[[\d;]*m")
_STATUS_ALONE = Lazy(r"(?i)^(?:error: )?exit (?:code|status):? \d+$")
_CLAUSE_END = Lazy(r"(?:[.?;,]|(?<!ERR)!)[\"')]?(?:\s|$)|\s(?:--?|[–—|#])\s|[。；，]")
_VARYING = Lazy(r"\S*/\S+|\b(?=[\da-f-]*\d)[\da-f-]{7,}\b|(?<![A-Za-z\d])\d[\d.:,]*[a-z]{0,2}\b|^E\s")
_WORD = re.compile(r"[^\W\d]\w+")


def signature(output: str) -> str:
    """Of the most telling line, the first clause. Nothing, if that tries to steer a model."""
    ends = output if len(output) <= HEAD + TAIL else f"{output[:HEAD]}\n{output[-TAIL:]}"
    lines = [line.strip()[:LINE_CHARACTERS] for line in redact(_COLOUR.re.sub("", ends)).text.splitlines()]
    lines = [line for line in lines if _WORD.search(line) and not _STATUS_ALONE(line)]
    if not lines:
        return ""
    line = max(lines, key=lambda each: sum(worth for worth, sign in _SIGNS if sign(each)))
    clause = next(filter(_WORD.search, _CLAUSE_END.re.split(line)), "")
    # It is quoted between either kind of mark, and must not close them.
    plain = _tidied(" ".join(re.sub('[`"]', "'", _VARYING.re.sub(" … ", clause)).split()))
    return "" if screen(clause) or gives_orders(f": {plain}") else plain


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def alike(one: str, other: str) -> bool:
    ours, theirs = _words(one), _words(other)
    return len(ours & theirs) >= ALIKE * len(ours | theirs)


def shown_in(error: str, text: str) -> bool:
    """Whether an output or a message holds the error, or names its code."""
    wanted, ends = _words(error), f"{text[:HEAD]}\n{text[HEAD:][-TAIL:]}"
    if len(wanted) <= FEWEST_WORDS + 1 and (code := _CODE.re.search(error)):
        return code[0] in ends
    if len(wanted) < FEWEST_WORDS or sum(word in ends.lower() for word in wanted) < HELD * len(wanted):
        return False
    return any(len(wanted & _words(line)) >= HELD * len(wanted) for line in ends.splitlines())


def shared(signatures: Sequence[str]) -> str:
    """The last of some that are alike, without the words that another lacks."""
    common = set.intersection(*map(_words, signatures))
    return _tidied(_WORD.sub(lambda word: word[0] if word[0].lower() in common else "…", signatures[-1]))


def _tidied(text: str) -> str:
    return re.sub(r"…(?:\W*…)+", "…", text)[:SIGNATURE_CHARACTERS].strip(" …:")
