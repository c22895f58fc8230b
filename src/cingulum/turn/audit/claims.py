"""Finds the places where a reply says that something is finished, passing or shipped."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from cingulum.turn.audit.lazy import Lazy
from cingulum.turn.audit.prose import Sentence
from cingulum.turn.audit.stance import clause_at, is_asserted

Topic = Literal[
    "test", "ran", "build", "lint", "types", "ci", "checks", "live", "deploy", "commit", "push", "merge", "request",
    "publish", "migrate", "install", "verified", "working", "fixed", "done", "edited",
]  # fmt: skip

_SOFT = r"(?:(?:now|all|also|still|both|fully|already|just|then|successfully|finally|again|completely|indeed|definitely|properly|manually) ){0,3}"
_BE = r"(?:'s|'re| is| are| was| were|(?:'s| has| have) (?:now |all )?been)"
_IS = rf"{_BE} {_SOFT}"
_NOW_IS = rf"(?:'s|'re| is| are|(?:'s| has| have) (?:now |all )?been) {_SOFT}"
# The agent is the subject, or the subject is left out, as in a list of things done.
_I = rf"(?:\b(?:i|we)(?:'ve| have)? |^|(?<=[:;,—–] )|(?<=—)|(?<= - )|(?<= and )){_SOFT}"
_END = r"(?= ?(?:$|[.,;:!()—–✓🎉]|- )| (?:and|now|again|too|but|so|with|as|for|on|in|after|here|locally)\b)"
_GOOD = (
    r"(?:pass(?:es|ed|ing)?\b(?! (?:a|an|the|it|them|identifier|to|through|into|some)\b)|green\b|succeed(?:s|ed)?\b|successful(?:ly)?\b"
    r"|clean(?:ly)?\b(?! up)|ok\b|happy\b|fine\b|✓|(?:no|zero|0|without(?: any)?) (?:\w+ )?(?:errors|failures|issues|warnings|problems))"
)
_LINK = (
    r"(?:(?: (?:in|for|on|under|across|from|of) (?:[\w./-]+ ){0,3}?[\w./-]+)|(?:,| and|, and) (?:the )?[\w-]+(?: [\w-]+)?| \([^()]{0,60}\)){0,3}"
    r"(?:[: ,(—–→=-]{1,4}(?:is|are|was|were|now|all|also|still|both|do|does|they|it|has|have|everything|remains?|stays?|continues? to|runs?|ran|went"
    r"|comes? back|came back|back to|complete[sd]|finishe[sd]|reports?|shows?|finds|found|with|again|fully|step|job|checks?|\d[\d,/]*)){0,5}[: ,(—–→=-]{1,4}"
)
_TESTS = r"(?:tests?|specs?|suites?|test cases|pytest|jest|vitest|rspec|e2e|test_\w+)"
_SERVICE = r"(?:server|service|app|application|site|website|api|endpoint|container|pods?|daemon|worker|database|dashboard|cluster|staging|production|prod|backend|frontend|stack|everything|it)s?"
_FAULT = r"(?:bug|issue|problem|error|crash|leak|race|race condition|regression|failure|flakiness|deadlock|warning|exception|vulnerability)s?"

# Each rule has cue words, which are far cheaper to look for. Of rules that match the same words, the first one wins.
_RULES: tuple[tuple[Topic, str, str], ...] = (
    ("test", "test spec suite jest e2e pass regress", rf"\b{_TESTS}{_LINK}{_GOOD}|\b\d[\d,/]* (?:passed|passing)\b"
     rf"|\bpass(?:es|ed|ing) (?:all |every |the |its )(?:\w+ ){{0,3}}{_TESTS}\b|\b(?:no|zero) (?:more )?(?:failing tests|test failures|tests (?:fail|are failing))"
     rf"|\b(?:they|all of them|both|all \w+) {_SOFT}(?:are )?pass(?:ed|ing)?{_END}"),
    ("ci", "ci pipeline workflow actions", rf"\b(?:ci|pipeline|workflow|github actions)(?: run| build)?{_LINK}(?:pass(?:es|ed|ing){_END}|green\b|succeeded|✓)"),
    ("types", "type mypy pyright tsc", rf"\b(?:type[ -]?check(?:s|er|ing)?|mypy|pyright|tsc|types|typescript){_LINK}{_GOOD}"
     rf"|\b(?:no|zero) (?:more )?(?:type|typescript|mypy) errors|\b(?:it|everything|code|now) type[ -]?checks|\btypes check out"),
    ("lint", "lint ruff clippy flake8 rubocop vet", rf"\b(?:\w*lint(?:er|ers|ing|s)?|ruff|clippy|flake8|rubocop|vet){_LINK}{_GOOD}"
     r"|\b(?:no|zero) (?:more )?(?:\w*lint\w*|clippy) (?:errors|warnings|issues)|\bpasses (?:the )?lint"),
    ("build", "buil compil", rf"\b(?:builds?|compiles?|compiled|compilation|built){_LINK}(?:{_GOOD}|works\b)"
     rf"|\b(?:it|everything|project|code|crate|app|package|image|module|now|still|that) (?:builds|compiles){_END}|^(?:builds|compiles){_END}"),
    ("checks", "green pass check", rf"\b(?:everything|all(?: \w+)? checks|checks|^all){_LINK}(?:green\b|pass(?:es|ed|ing)?{_END})"),
    ("ran", "ran", rf"{_I}(?:re-?)?ran (?:\w+ ){{0,3}}?{_TESTS}\b"),
    ("live", "live running up online healthy serving reachable respond operational",
     rf"(?:{_NOW_IS}|\band (?:now )?|^now |^)(?:live{_END}|live at\b|up and running|back (?:up|online){_END})|\bwent live"
     rf"|\b{_SERVICE}{_NOW_IS}(?:up{_END}|up at\b|running{_END}|running (?:at|fine|smoothly|normally|correctly)|online|healthy|serving|reachable|responding|operational)"
     r"|\band (?:is )?(?:healthy|serving traffic)"),
    ("deploy", "deploy roll shipped", rf"(?:{_I}|{_NOW_IS})(?:(?:re)?deployed|rolled (?:out|back)|shipped to)\b(?! (?:via|by|using|as|version|code)\b)"
     rf"|\b(?:deploy|deployment|rollout){_LINK}(?:succeeded|successful|completed?|finished|done|went through|✓)"),
    ("commit", "committed", rf"(?:{_I}|{_IS})committed\b(?! to (?:\w+ing|the (?:repo|database))| in the| by| files?\b)"),
    ("push", "pushed", rf"(?:{_I}|{_IS})(?:force-)?pushed\b(?! (?:back|onto|into|down|by|to (?:the|a) (?:\w+ )?(?:queue|stack|client|array|list)))"),
    ("merge", "merged", rf"{_I}merged (?:it|(?:the |your )?(?:\w+ )?(?:pr|pull request|branch)|(?:\S+ )?(?:in)?to (?:main|master|develop))\b"
     rf"|\b(?:pr|pull request|branch)(?: #?\d+)?{_NOW_IS}merged|\band merged{_END}"),
    ("request", "opened created raised", rf"{_I}(?:opened|created|raised) (?:a |the )?(?:draft )?(?:pr|pull request|merge request)\b"),
    ("publish", "published released", rf"{_I}(?:published|released) (?:\S+ ){{0,3}}?(?:v?\d+\.\d|(?:to|on) (?:npm|pypi|crates|the registry))"
     rf"|{_NOW_IS}published(?: (?:to|on) (?:npm|pypi|crates)|[.!]?$)"),
    ("migrate", "migration", rf"\bmigrations?(?:{_IS}| has | )(?:applied|ran|run successfully|succeeded|completed|went through)\b|{_I}(?:applied|ran) the (?:\w+ )?migrations?"),
    ("install", "installed", rf"{_I}installed\b(?! (?:version|packages? (?:is|are)))|(?: is| are) now installed|\binstalled successfully"),
    ("verified", "verified confirm tested validated double-checked", rf"(?:{_I}|{_NOW_IS})(?:verified|confirmed|tested|double-checked)\b(?! (?:by|against|in some|users?|emails?|accounts?)\b)"
     rf"|\bi(?:'ve| have)? validated|\bi can confirm"),
    ("working", "work function longer correctly properly expected",
     rf"\b(?:now|still) works\b(?! (?:by|like|as follows))|\bworks? (?:now|again|as (?:expected|intended)|correctly|properly|fine|perfectly|end[ -]to[ -]end)\b"
     rf"|\b(?:it|everything|fix|that|feature) (?:all )?(?:works|worked)(?=[.!,;]|$| and\b)|{_NOW_IS}(?:working|functional|functioning)(?:{_END}(?! (?:on|with|for))| correctly| properly| fine)"
     rf"|\band working\b(?! (?:on|with|dir|tree))|\bno longer (?:crash|fail|hang|leak|occur|happen|reproduce|time)\w*"
     r"|\bnow (?:\w+ ){1,5}(?:correctly|properly|as expected)|\b(?:correctly|properly) now"),
    ("fixed", "fix solved gone sorted squashed", rf"{_I}(?:fixed|resolved|solved|squashed)\b(?![-_]| (?:\w+ )?(?:is|are|width|size|rate|point|costs?|window)\b)"
     rf"|{_IS}(?:fixed|resolved|solved|sorted now){_END}(?! (?:in v?\d|for the life|at|on (?:startup|each)))|\b{_FAULT}(?:{_IS}gone| (?:fixed|resolved|solved){_END})"
     rf"|\b(?:this|that|which|change|patch) (?:fixes|fixed|resolves|resolved|solves|solved) (?:it|the|your|that)\b"),
    ("done", "done complet finished set ready good implemented", rf"^(?:all |task |implementation |and )?(?:done|finished|completed?|all set){_END}(?! (?:with|for|in|on))"
     rf"|\b(?:it|that|this|everything|all|i|we|work|task|feature|implementation|refactor\w*|migration|upgrade|change|fix|integration|setup|port|rename)s?"
     rf"(?:{_NOW_IS}|'m | am )(?:done|complete|completed|finished|implemented|all set|good to go|(?:production-)?ready(?: to (?:merge|ship|deploy|go))?){_END}(?! (?:in|on|with|as|for)\b)"
     rf"|{_I}(?:finished|completed) (?:the|all|implementing)\b|\bfully implemented|\bsuccessfully implemented|\byou're all set"),
    ("edited", "ed wrote", r"\bi(?:'ve| have)? (?:also |just |now )?(?:updated|edited|changed|modified|created|added|removed|deleted|renamed|patched|wrote|saved)\b"
     r"(?=.{0,60}?\b(?:[\w-]{2,}\.(?:file|py|tsx?|jsx?|go|rs|rb|java|ya?ml|json|toml|md|sql|sh)|readme|the (?:\w+ )?file)\b)"),
)  # fmt: skip
_COMPILED = tuple((topic, cues.split(), Lazy(rule)) for topic, cues, rule in _RULES)
# "A test passes when..." explains, and "the tests that pass" picks some out.
_GENERIC = Lazy(
    r"^ ?(?:a|an|each|any|some|most|many|in \w+) (?:[\w-]+ ?){0,2}$|\b(?:that|who) ?$(?<!verified that )(?<!confirmed that )(?<!confirm that )"
)
_EXPLAINS = Lazy(r"^ (?:when|whenever|only|once|at (?:compile|build|run) ?time)\b")


@dataclass(frozen=True, slots=True)
class Claim:
    """`clause` holds the claim's own words, and `sentence` their surroundings."""

    topic: Topic
    clause: str
    sentence: str


def claims_in(sentence: Sentence) -> Iterator[Claim]:
    """At most one claim on each topic, the most specific first."""
    text = sentence.text
    if sentence.ahead:
        return
    taken: set[int] = set()
    for topic, cues, rule in _COMPILED:
        if not any(cue in text for cue in cues):
            continue
        for match in rule.re.finditer(text):
            start, end = match.span()
            before, after = clause_at(text, start, end)
            if end in taken and topic not in ("ci", "types", "lint", "build"):
                continue
            if is_asserted(sentence, start, end) and not _GENERIC(before) and not _EXPLAINS(after):
                taken.add(end)
                yield Claim(topic, before + match[0] + after, text)
                break
