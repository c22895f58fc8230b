"""Reduces a Markdown reply to the sentences that the agent says in its own voice."""

import re
from dataclasses import dataclass, field

from cingulum.turn.audit.actions import steps_of
from cingulum.turn.audit.lazy import Lazy

QUOTE_LENGTH = 120
# Claims gather at the start and the end. Of a longer reply, only those are read.
LONGEST_REPLY = 40_000
# Rules look back along a sentence, so cutting an endless one keeps the whole linear.
LONGEST_SENTENCE = 600

_ITEM = Lazy(r"(?:[-*+•]|\d{1,3}[.)])\s+(?:\[([ xX])\]\s*)?")
_BREAK = Lazy(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!approx\.)(?:\*\*)?\s+")
_CODE = Lazy(r"`([^`]{1,300})`")
_QUOTED = Lazy(r"\"[^\"]{1,300}\"|“[^“”]{1,300}”|(?<![\w'])'[^']{2,120}'(?!\w)")
_LINK = Lazy(r"\]\([^()\s]{1,300}\)|https?://\S*[\w/]")
_RESULT = Lazy(r"^[\d,.]+ ?(?:%|ms|s|[kmg]i?b|passed.*|passing.*)$")
_FILE = Lazy(r"^[\w./@~-]+\.[a-z]{1,5}(?::\d+)?$|^(?:make|docker)file$")
_TICK = Lazy("[✅✔✓☑🟢]\ufe0f?")
_CROSS = Lazy("[❌✗✘🔴]\ufe0f?")
# What is listed under such a heading or lead-in has not happened yet.
_AHEAD = Lazy(
    r"\b(?:next steps?|to ?-?dos?|plan|proposal|proposed|recommend\w*|suggest\w*|options?|alternatives?|follow-ups?"
    r"|acceptance|criteria|definition of done|expected|goals?|how to|to (?:verify|test|confirm|check|reproduce|deploy)"
    r"|examples?|make sure|ensure|you (?:can|should|need)|i'll|will|would|should|could|before (?:merging|you)|if|once"
    r"|says|said|wrote|reads|estimates?|not (?:yet )?(?:verified|tested|done|checked))\b"
)
_STAND_INS = {"test": "pytest", "build": "build", "lint": "lint", "types": "typecheck"}


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is lower-case, with code and quotations replaced by stand-in words. `ahead` is set inside a plan."""

    quote: str
    text: str
    ahead: bool = False
    row: bool = False


@dataclass(slots=True)
class Prose:
    sentences: list[Sentence] = field(default_factory=list)
    list_sizes: set[int] = field(default_factory=set)
    has_code: bool = False

    @property
    def text(self) -> str:
        return "\n".join(sentence.text for sentence in self.sentences)


def bounded(reply: str) -> str:
    half = LONGEST_REPLY // 2
    if len(reply) <= LONGEST_REPLY:
        return reply
    head, tail = reply[:half], reply[-half:]
    # The cut must not turn code into prose, or prose into code.
    return head + ("\n```\n" if reply.count("```", half, -half) % 2 else "\n") + tail


def shorten(quote: str) -> str:
    quote = " ".join(quote.split())
    return quote if len(quote) <= QUOTE_LENGTH else quote[: QUOTE_LENGTH - 1].rstrip() + "…"


def sentence_around(text: str, start: int, end: int) -> str:
    """The sentence that holds a span, starting late enough that the span survives `shorten`."""
    before = re.split(r"\n|[.!?]\s", text[max(0, start - QUOTE_LENGTH // 2) : start])[-1]
    after = re.split(r"\n|(?<=[.!?])\s", text[end - 1 : end + QUOTE_LENGTH])[0]
    return before + text[start : end - 1] + after


def read_prose(reply: str) -> Prose:
    prose = Prose()
    fence, under_heading, under_lead, items = "", False, False, 0
    for raw in bounded(reply).splitlines():
        line = raw.strip()
        if fence:
            fence = "" if line.startswith(fence) or line.endswith(fence) else fence
            continue
        if line.startswith(("```", "~~~")):
            prose.has_code = True
            fence = "" if line[3:].lstrip("`~").endswith(line[:3]) else line[:3]
            continue
        item = _ITEM.re.match(line)
        if not line.strip("|-: ") or line.startswith((">", "$ ")) or (raw.startswith(("    ", "\t")) and not item):
            continue
        row = line.startswith("|")
        if item or row:
            items += raw == raw.lstrip()
        else:
            prose.list_sizes |= {items, items - 1}  # A table has a header.
            items, under_lead = 0, False
        heading = line.startswith("#") or (line.startswith("**") and line.endswith(("**", "**:")))
        if heading:
            under_heading = _AHEAD(line.lower())
        ahead = under_heading or under_lead or bool(item and item[1] == " ")
        body = line[item.end() :] if item else line.lstrip("# ")
        prose.sentences += _sentences(body, ahead=ahead, row=row)
        if not item and not row and line.rstrip("*").endswith(":") and prose.sentences:
            under_lead = _AHEAD(prose.sentences[-1].text)
    prose.list_sizes |= {items, items - 1}
    return prose


def _sentences(line: str, *, ahead: bool, row: bool) -> list[Sentence]:
    found: list[Sentence] = []
    held = ""
    for piece in [line] if row else _BREAK.re.split(line):
        held = f"{held} {piece}" if held else piece
        is_open = held.count('"') % 2 or held.count("`") % 2 or held.count("“") > held.count("”")
        if not is_open or len(held) > LONGEST_SENTENCE:
            found += _pieces(held, ahead, row)
            held = ""
    return found + _pieces(held, ahead, row)


def _pieces(quote: str, ahead: bool, row: bool) -> list[Sentence]:
    cuts = (quote[start : start + LONGEST_SENTENCE] for start in range(0, len(quote), LONGEST_SENTENCE))
    return [Sentence(cut, _plain(cut, row), ahead, row) for cut in cuts]


def _plain(quote: str, row: bool) -> str:
    text = _CODE.re.sub(_stand_in, quote.lower().replace("’", "'"))
    text = _QUOTED.re.sub("quotation", _LINK.re.sub(" url", text)).replace("*", "").replace("[", "")
    if row:
        text = ": ".join(cell.strip() for cell in text.strip("| ").split("|"))
    if not text.isascii():
        text = _CROSS.re.sub(" failed ", _TICK.re.sub(" ✓ ", text)).replace("×", "x")
    return " ".join(text.split()).removeprefix("✓ ") + (" ✓" if text.lstrip().startswith("✓") else "")


def _stand_in(match: re.Match[str]) -> str:
    code = match[1]
    if _RESULT(code):
        return code
    if _FILE(code):
        return "some.file"
    return next((_STAND_INS[step.kind] for step in steps_of(code) if step.kind in _STAND_INS), "identifier")
