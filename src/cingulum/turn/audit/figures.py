"""Picks out the numbers in a reply that report a measurement or a count of this work."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cingulum.turn.audit.lazy import Lazy, words
from cingulum.turn.audit.prose import Prose, Sentence
from cingulum.turn.audit.quantities import Quantity, durations_in, quantities_in
from cingulum.turn.audit.stance import clause_at, is_confident

# Up to this many, an agent can count its own edits, or what it read, by eye.
COUNTABLE_BY_EYE = 12
# One, two or three of something is how people talk, and no measurement.
SMALLEST_COUNT = 4
# More numbers than this in one sentence are pasted data.
MOST_IN_A_SENTENCE = 12

_DIGIT = Lazy(r"\d")
_LABEL_BEFORE = Lazy(
    r"(?:[#$€£@^=_/§+]|\w[:-]|\d, ?\d*|\b(?:lines?|ports?|version|step|phase|option|issue|pr|ticket|status|code|http"
    r"|error|exit|id|pid|rfc|release|build"
    r"|revision|run|item|page|section|row|column|python|node|java|go|react|vue|angular|django|rails|postgres(?:ql)?"
    r"|ubuntu|php|ruby|iso|top|first|last"
    r"|next|past|every|each|per|jan|feb|march|april|may|june|july|aug|sept?|oct|nov|dec|january|february|august"
    r"|september|october|november|december) )$"
)
_LABEL_AFTER = Lazy(r"^(?:[:-]\d|[a-z_]|-[a-z]|\.[a-z]| ?[ap]m\b| (?:ago|old)\b)")
_STATUS = Lazy(
    r"^(?:20[0-4]|30[1-8]|4[0-2]\d|50[0-4])s?(?: (?:errors?|responses?|status\w*|redirects?|pages?|codes?|ok|means"
    r"|and|or|instead)\b|$)"
)
_THINGS = Lazy(
    r"^\+? (?:(?!(?:the|a|an|to|for|in|on|at|is|are|was|and|or|with|when|if|as|that|which|by|from|it|so"
    r"|but)\b)[a-z-]+ ){0,2}?"
    r"(?!(?:is|was|has|as|its|this|does|means|plus|us|always|across|unless|vs|uses|adds|returns|requires|supports)\b)"
    r"([a-z]{2,}s|passed|passing|failed|failing|skipped|people|req|ops|rps|qps|loc|of them|per"
    r"|(?:are|were|have|had)(?= \w))\b"
)
_OWN_ITEMS = words(
    r"options|ways|steps|approaches|things|reasons|choices|alternatives|ideas|parts|points|questions|suggestions"
    r"|phases|stages"
    r"|bits|spaces|digits|places|weeks|months|years|pixels|characters|chars"
)
_METRIC = words(
    r"accuracy|score|f1|auc|loss|precision|recall|count|total|complexity|throughput|average|mean|median|number of"
    r"|queries|allocations|errors|failures|warnings|renders"
)
_REPORT = words(
    r"now|currently|(?:it|this|that|the|new)(?:'s)? .{0,60}(?:faster|slower|smaller|quicker|lighter|fewer)|speed-?up"
    r"|improve\w*|reduc\w+|dropp?\w*|fell|rose|went|cuts?|saves?|saved|shrank|shrunk"
    r"|grew|down|took|found|affect\w*|measured|coverage|passed|failed|pass|passing|there were|i (?:\w+ed|see|ran)"
    r"|your|our|decreased|increased"
    r"|processed|migrated|deleted|removed|imported|p\d\d|th(?:e|is) (?:repo|repository|codebase|project|table|bundle"
    r"|query|endpoint|build|suite|service|job|image|database|logs?)"
)
_RESULT = words(
    r"faster|slower|smaller|quicker|speed-?up|latency|coverage|took|takes|throughput|p\d\d|measured|dropped|fell"
    r"|passed|pass|affected|found|usage"
)
_GENERAL = words(
    r"defaults?|typical\w*|usually|generally|commonly|often|standard|spec|maximum|max|minimum|at most|limits?|limited"
    r"|allows?|supports?|rule of thumb"
    r"|can|estimat\w+|ballpark|target|budget|sla|slo|aim|recommended|tends?|always|costs?|free tier|sure|confident"
    r"|certain|agree|right"
)
_SETTING = words(
    r"set|sets|timeout|times out|ttl|retr(?:y|ies|ied)|attempts|backoff|delay|interval|threshold|batch\w*|chunks?"
    r"|pool|cap|caps|capped|expir\w+|debounce\w*"
    r"|configur\w+|bumped|raised|lowered|waits?|sleeps?|polls?|replicas|workers|threads|window|width|height|opacity"
    r"|retention|cached? for|caches|valid for|per page"
    r"|(?:older|longer|larger|more|less|greater) than|rate|vat|tax|discount|jitter|lifetime|keeps?"
)
_OWN_WORK = words(
    r"added|adds|wrote|new|created|changed|updated|edited|modified|removed|renamed|replaced|touched|split|extracted"
    r"|moved|fixed|made|covering"
)
_ROUGHLY = Lazy(r"(?:[~≈]|\b(?:about|around|roughly|approximately|approx\.|nearly|almost|close to|some) )$")
_BOUND = Lazy(r"(?:(>|\b(?:over|more than|at least|above) )|(<|\b(?:under|less than|below|within|fewer than) ))$")
_HAPPENED = words(
    r"now|dropped|fell|went|took|reduced|cut|improved|found|shrank|saved|measured|rose|were|was"
    r"|(?:timed|failed|affected)"
)
_TIMES = Lazy(r"(?<=\d) times(?= (?:faster|slower|quicker|smaller|larger|less|fewer|more|as)\b)")
# "gzip is 3x slower than zstd" is general knowledge.
_PARTICULAR = Lazy(
    r"^(?:the|this|that|it|i|we|our|your)\b|\b(?:now|new|old|before|previous\w*|original|was|were|\w+ed)\b"
)
_SPENDING = words(r"saves?|saved|saving|savings|spent|overcharged|lost|bill")
_THRESHOLD = Lazy(
    r"\b(?:after|for|over|above|under|below|within|beyond|lasts?|exceeds?|exceeding"
    r"|(?<!peaks )(?<!sits )(?<!stands )at) $"
)
# A bare name and a present verb, as in "Redis stores", begin a general statement.
_MAXIM = Lazy(
    r"^(?!(?:the|this|that|it|i|we|our|your|there|all|only|identifier|some\.file)\b)[a-z][\w.]* (?!is |was |tests "
    r"|shows |reports |finds )[a-z]+s "
)
_SCORE = Lazy(r"^\d+/\d+(?![\d/])")
_INDEFINITE = Lazy(r"^(?:a|an|each|every|one|most|in \w+,) ")
_MEASURED_RATE = Lazy(r"\b(?:error|hit|success|failure|pass|conversion|miss) rate")


@dataclass(frozen=True, slots=True)
class Figure:
    """`rough` is set for "about 40". `bound` is 1 for "over 40", and -1 for "under 40"."""

    text: str
    quantity: Quantity
    rough: bool = False
    bound: int = 0


def figures_in(sentence: Sentence, prose: Prose, *, worked: bool, edited: bool) -> Iterator[Figure]:
    """With no work done, only a sentence that plainly reports on this project is taken to be a measurement."""
    text = sentence.text
    if "twice as" in text or " times " in text:
        text = _TIMES.re.sub("x", text.replace("twice as", "2x as"))
        sentence = replace(sentence, text=text)
    if not _DIGIT(text) or sentence.ahead or (_INDEFINITE(text) and not _HAPPENED(text)):
        return
    if (not worked and not _REPORT(text)) or (" than " in text and not _PARTICULAR(text)):
        return
    if _MAXIM(text) and not (_REPORT(text) or _RESULT(text) or _METRIC(text)):
        return
    spans = [span for span in durations_in(text) if text[span.end - 1] == "s"]
    singles = [one for one in quantities_in(text) if not any(span.start <= one.start < span.end for span in spans)]
    has_metric = _METRIC(text)
    for quantity in (spans + singles)[:MOST_IN_A_SENTENCE]:
        start, end = quantity.start, quantity.end
        lead, rest = text[max(0, start - 20) : start], text[end : end + 60]
        is_money = lead.endswith(("$", "€", "£")) and _SPENDING(text)
        lead = lead[:-1] if is_money else lead
        if _LABEL_BEFORE(lead) or _LABEL_AFTER(rest):
            continue
        things = _THINGS.re.match(rest)
        if quantity.dimension == "plain" and not (things or is_money or rest.startswith("/") or has_metric):
            continue
        if not is_confident(sentence, start, end):
            continue
        before, after = clause_at(text, start, end)
        clause = f"{before} {after}"
        if _is_parameter(quantity, lead, text):
            continue
        if _GENERAL(clause) or (
            _SETTING(text if edited else clause) and not _RESULT(clause) and not _MEASURED_RATE(clause)
        ):
            continue
        rough, bound = _ROUGHLY(lead), _BOUND.re.search(lead)
        if rough and not _HAPPENED(text):
            continue
        if quantity.dimension == "plain" and not is_money:
            if not _is_count(quantity, things[1] if things else "", before, text, prose, edited):
                continue
            end += things.end() if things else 0
            quantity = replace(quantity, word=things[1] if things else "")
        side = (1 if bound[1] else -1) if bound else int(rest.startswith("+"))
        yield Figure(text[start:end], quantity, rough, side)


def _is_parameter(quantity: Quantity, lead: str, text: str) -> bool:
    """A threshold or a period, as in "deletes files after 30 days", is how the code behaves."""
    if lead.endswith("up to "):
        return not _RESULT(text) and not _HAPPENED(text)
    return (
        quantity.dimension in ("time", "size")
        and _THRESHOLD(lead)
        and not _RESULT(text)
        and not _HAPPENED(text.replace("now", ""))
    )


def _is_count(quantity: Quantity, things: str, before: str, text: str, prose: Prose, edited: bool) -> bool:
    value, written = quantity.amount, text[quantity.start :]
    if not things and _SCORE(written):
        return _RESULT(text) and value >= SMALLEST_COUNT
    if not things:
        return _METRIC(before) and before.endswith((" is ", " to ", " of ", " was ", " now ", " at ", " from "))
    is_year = 1900 <= value <= 2100 and written[:4].isdigit() and before.endswith(("in ", "since ", "the ", "of "))
    if (
        is_year
        or _STATUS(written)
        or _OWN_ITEMS(things)
        or (quantity.step < 1 and quantity.scales == (1.0,) and "/s" not in written)
    ):
        return False
    if value < SMALLEST_COUNT or value in prose.list_sizes:
        return False
    return not (
        edited
        and value <= COUNTABLE_BY_EYE
        and _OWN_WORK(text)
        and not _RESULT("".join(clause_at(text, quantity.start, quantity.end)))
    )
