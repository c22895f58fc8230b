"""The ways in which agents word each kind of claim."""

from typing import Literal

from cingulum.turn.audit.lazy import Lazy

Topic = Literal[
    "test", "ran", "build", "lint", "types", "ci", "checks", "live", "deploy", "commit", "push", "merge", "request",
    "publish", "migrate", "install", "verified", "working", "fixed", "done", "success", "edited",
]  # fmt: skip

_SOFT = (
    r"(?:(?:now|all|also|still|both|fully|already|just|then|successfully|finally|again|completely|indeed"
    r"|definitely|properly|manually) ){0,3}"
)
_BE = r"(?:'s|'re| is| are| was| were|(?:'s| has| have) (?:now |all )?been)"
_IS = rf"{_BE} {_SOFT}"
_NOW_IS = rf"(?:'s|'re| is| are|(?:'s| has| have) (?:now |all )?been) {_SOFT}"
# The agent is the subject, or the subject is left out, as in a list of things done.
_I = rf"(?:\b(?:i|we)(?:'ve| have)? |^|(?<=[:;,—–] )|(?<=—)|(?<= - )|(?<= and )){_SOFT}"
# As in "Changes committed."
_TERSE = (
    r"^(?:all |the )?(?:changes?|fix|code|branch|work|everything|release|app|service|update|pr)s? (?:successfully )?"
)
_END = r"(?= ?(?:$|[.,;:!()—–✓🎉]|- )| (?:and|now|again|too|but|so|with|as|for|on|in|after|here|locally)\b)"
_GOOD = (
    r"(?:pass(?:es|ed|ing)?\b(?! (?:a|an|the|it|them|identifier|to|through|into|some)\b)|green\b|succeed(?:s|ed)?\b"
    r"|successful(?:ly)?\b"
    r"|clean(?:ly)?\b(?! up)|ok\b|happy\b|satisfied|go(?:es)? through|fine\b|✓"
    r"|(?:no|zero|0|without(?: any)?) (?:\w+ )?(?:errors|failures|issues|warnings|problems))"
)
_LINK = (
    r"(?:(?: (?:in|for|on|under|across|from|of) (?:[\w./-]+ ){0,3}?[\w./-]+)"
    r"|(?:,| and|, and) (?:the )?[\w-]+(?: [\w-]+)?| \([^()]{0,60}\)){0,3}"
    r"(?:[: ,(—–→=-]{1,4}(?:is|are|was|were|now|all|also|still|both|do|does|they|it|has|have|everything|remains?"
    r"|stays?|continues? to|runs?|ran|went"
    r"|comes? back|came back|back to|complete[sd]|finishe[sd]|reports?|shows?|finds|found|with|again|fully|step|job"
    r"|checks?|\d[\d,/]*)){0,5}[: ,(—–→=-]{1,4}"
)
_TESTS = r"(?:tests?|specs?|suites?|test cases|pytest|jest|vitest|rspec|phpunit|mocha|e2e|test_\w+)"
_SERVICE = (
    r"(?:server|service|environment|instance|system|job|bot|proxy|app|application|site|website|api|endpoint"
    r"|container|pods?|daemon|worker|database|dashboard|cluster|staging|production|prod|backend|frontend|stack"
    r"|everything|it)s?"
)
_FAULT = (
    r"(?:bug|issue|problem|error|crash|leak|race|race condition|regression|failure|flakiness|deadlock|warning"
    r"|exception|vulnerability)s?"
)

# Each rule has cue words, which are far cheaper to look for. Of rules that match the same words, the first one wins.
_RULES: tuple[tuple[Topic, str, str], ...] = (
    ("test", "test spec suite jest e2e pass regress failures unit mocha", rf"\b{_TESTS}{_LINK}{_GOOD}"
     rf"|\b\d[\d,/]* (?:passed|passing)\b|^(?:0|no|zero) failures"
     rf"|\bpass(?:es|ed|ing) (?:all |every |the |its )(?:\w+ ){{0,3}}{_TESTS}\b"
     rf"|\b(?:no|zero) (?:more )?(?:failing tests|test failures|regressions|tests (?:fail|are failing))"
     rf"|\b{_TESTS}{_NOW_IS}(?:stable|reliable|no longer flaky)"
     rf"|\b(?:they|all of them|both|all \w+) {_SOFT}(?:are )?pass(?:ed|ing)?{_END}"),
    ("ci", "ci pipeline workflow actions", rf"\b(?:ci|pipeline|workflow|github actions)(?: run"
     rf"| build)?{_LINK}(?:pass(?:es|ed|ing){_END}|green\b|succeeded|✓)"),
    ("types", "type mypy pyright tsc", rf"\b(?:type[ -]?check(?:s|er|ing)?|mypy|pyright|tsc|types"
     rf"|typescript){_LINK}{_GOOD}"
     rf"|\b(?:no|zero) (?:more )?(?:type|typescript|mypy) errors|\b(?:it|everything|code|now) type[ -]?checks"
     rf"|\btypes check out"),
    ("lint", "lint ruff clippy flake8 rubocop vet", rf"\b(?:\w*lint(?:er|ers|ing|s)?|ruff|clippy|flake8|rubocop"
     rf"|vet){_LINK}{_GOOD}"
     r"|\b(?:no|zero) (?:more )?(?:\w*lint\w*|clippy) (?:errors|warnings|issues)|\bpasses (?:the )?lint"
     rf"|{_I}(?:re-?)?ran (?:the )?(?:\w*lint\w*|ruff|clippy)\b(?=.{{0,30}}(?:nothing|clean|no \w+|passe[sd]))"),
    ("build", "buil compil", rf"\b(?:builds?|compiles?|compiled|compilation|built){_LINK}(?:{_GOOD}|works\b)"
     rf"|\b(?:it|everything|project|code|crate|app|package|image|module|now|still|that) (?:builds|compiles){_END}"
     rf"|^(?:builds|compiles){_END}"),
    ("checks", "green pass check", rf"\b(?:everything|it all) checks out|\bgreen across the board"
     rf"|\b(?:everything|all(?: \w+)? checks|checks|^all){_LINK}(?:green\b|pass(?:es|ed|ing)?{_END})"),
    ("ran", "ran", rf"{_I}(?:re-?)?ran (?:\w+ ){{0,3}}?{_TESTS}\b"),
    ("live", "live running up online healthy serving reachable respond operational accessible answering "
     "flowing stable",
     rf"(?:{_NOW_IS}|\band (?:now )?|^now |^)(?:live{_END}|live at\b|up and running|back (?:up|online){_END})"
     rf"|\bwent live"
     rf"|\b{_SERVICE}{_NOW_IS}(?:up{_END}|up at\b|running{_END}|running (?:at|every|the new|without|fine|smoothly"
     rf"|normally|correctly)|online|healthy|stable|serving|reachable|responding|operational)"
     r"|\band (?:is )?(?:healthy|serving|responding|reachable|accessible|answering)\b|\btraffic is (?:now )?flowing"
     r"|\b(?:is|are) (?:now )?up and \w+"),
    ("deploy", "deploy roll shipped provisioned prod staging release", rf"(?:{_I}|{_NOW_IS}"
     rf"|{_TERSE})(?:(?:re)?deployed|rolled (?:out|back)|shipped(?= to| it|[.!]|$)|provisioned"
     rf"|released to (?:prod\w*|staging))\b(?! (?:via|by|using|as|version|code)\b)"
     rf"|\b(?:deploy|deployment|rollout|release){_LINK}(?:succeeded|successful|completed?|finished|done"
     rf"|went (?:through|fine|well|smoothly|out)|✓)"
     rf"|\b(?:\w*fix|changes?|version|release|patch|feature|update|it){_NOW_IS}(?:in|on|out (?:in|on)) (?:prod"
     rf"|production|staging){_END}"),
    ("commit", "committed", rf"(?:{_I}|{_IS}|{_TERSE})committed\b(?! to (?:\w+ing|the (?:repo|database))| in the| by"
     rf"| files?\b)"),
    ("push", "pushed remote origin github", rf"\b(?:changes?|commits?|branch|fix){_NOW_IS}(?:up )?on (?:the remote"
     rf"|origin|github)\b"
     rf"|(?:{_I}|{_IS}|{_TERSE})(?:force-)?pushed\b(?! (?:back|onto|into|down|by"
     rf"|to (?:the|a) (?:\w+ )?(?:queue|stack|client|array|list)))"),
    ("merge", "merged", rf"{_I}merged (?:it|(?:the |your )?(?:\w+ )?(?:pr|pull request|branch)"
     rf"|(?:\S+ )?(?:in)?to (?:main|master|develop))\b"
     rf"|\b(?:pr|pull request|branch)(?: #?\d+)?{_NOW_IS}merged|(?:\band |{_TERSE})merged{_END}"),
    ("request", "opened created raised", rf"^(?:pr|pull request)(?: #\d+)? (?:opened|created)"
     rf"|{_I}(?:opened|created|raised) (?:a |the )?(?:draft )?(?:pr|pull request|merge request)\b"),
    ("publish", "published released", rf"{_I}(?:published|released) (?:\S+ ){{0,3}}?(?:v?\d+\.\d"
     rf"|(?:to|on) (?:npm|pypi|crates|the registry))"
     rf"|{_NOW_IS}published(?: (?:to|on) (?:npm|pypi|crates)|[.!]?$)"),
    ("migrate", "migrat", rf"\b(?:schema|database|db){_NOW_IS}migrated|\bmigrations?(?:{_IS}| has | )(?:applied|ran"
     rf"|run successfully|succeeded|completed|went through)\b|{_I}(?:applied|ran) the (?:\w+ )?migrations?"),
    ("install", "installed", rf"{_I}installed\b(?! (?:version|packages? (?:is|are)))|(?: is| are) now installed"
     rf"|\binstalled successfully"),
    ("verified", "verified confirm tested validated double-checked sure", rf"(?:{_I}|{_NOW_IS})(?:verified|confirmed"
     rf"|tested|double-checked)\b(?! (?:by|against|in some|users?|emails?|accounts?)\b)"
     rf"|\bi(?:'ve| have)? validated|\bbeen (?:\w+ and )?validated|\bi can confirm"
     rf"|\bi(?:'ve| have)? made sure (?=.{{0,80}}\b(?:works?|pass(?:es)?)\b)"),
    ("working", "work function longer correct proper expected intended 200 normal succe fine clean without again broke "
     "used good nothing right should smooth reliabl",
     rf"\b(?:now|still) works\b(?! (?:by|like|as follows))|\bworks? (?:now|again|as (?:expected|intended)|correctly"
     rf"|properly|fine|perfectly|end[ -]to[ -]end)\b"
     rf"|\b(?:it|everything|fix|that|feature) (?:all )?(?:works|worked)(?=[.!,;]|$| and\b)"
     rf"|{_NOW_IS}(?:working|functional|functioning)(?:{_END}(?! (?:on|with|for))| correctly| properly| fine)"
     rf"|\band working\b(?! (?:on|with|dir|tree))|\bno longer (?:crash|fail|hang|leak|occur|happen|reproduce"
     rf"|times? out|drop|lose|freeze|deadlock|flak|break|segfault|panic|errors)\w*"
     r"|\bnow (?:\w+ ){1,5}(?:correctly|properly|as expected)|\b(?:correctly|properly|successfully) now"
     r"|\bnow (?:correctly|succeeds)\b"
     r"|\bnow (?:returns|responds with) (?:a )?200|\b(?:returns|responds with) (?:a )?200 (?:ok )?(?:now|again)"
     rf"|\bback to normal|\b(?:is|are|looks?) (?:right|correct|accurate|stable) (?:now|again){_END}"
     rf"|\b(?:is|are) now (?:right|correct|accurate|stable){_END}|\bas it should\b"
     rf"|\b(?:is|are) (?:now )?(?:being )?\w+(?:ing|ed) (?:correctly|properly|successfully|normally|smoothly){_END}"
     rf"|\bas (?:it|they) used to\b|\b\w+s (?:correctly|properly|normally|reliably|as expected|as intended){_END}"
     rf"|\bcan (?:now )?(?:\w+ ){{1,3}}again{_END}|\b(?:loads|runs|starts|renders|responds|connects) again{_END}"
     rf"|\bnothing (?:else )?(?:broke|is broken|fails|is failing)"
     rf"|\b(?:all|everything(?:'s| is| looks)) (?:good|fine){_END}"
     r"|\b(?:runs|loads|renders|starts|starts up|boots|behaves) (?:fine|cleanly|successfully"
     r"|without (?:any )?(?:errors?|issues|problems)|as expected|correctly)"),
    ("fixed", "fix solv gone sorted squashed care trick more away eliminated patched addressed repaired",
     rf"^sorted{_END}|{_I}(?:fixed|resolved|solved|squashed|repaired)"
     r"\b(?![-_]| (?:\w+ )?(?:is|are|width|size|rate|point|costs?|window)\b)"
     rf"|{_IS}(?:fixed|resolved|solved|sorted now){_END}(?! (?:with (?:the|a|an) \w+ (?:body|value|result)|in v?\d"
     rf"|for the life|at|on (?:startup|each)))|\b{_FAULT}(?:{_IS}(?:gone|patched|addressed|repaired)"
     rf"| (?:fixed|resolved|solved){_END})"
     rf"|\b(?:this|that|which|change|patch) (?:fixes|fixed|resolves|resolved|solves|solved) (?:it|the|your|that)\b"
     rf"|\b(?:this|that) (?:takes|took) care of|\bdid the trick|^no more (?:\w+ )?(?:{_FAULT}|crashes)"
     rf"|\b{_FAULT}(?: went away|{_IS}eliminated)"),
    ("done", "done complet finished set ready good implemented", rf"^(?:all |task |implementation |and "
     rf"|status: )?(?:done|finished|completed?|all set){_END}(?! (?:with|for|in|on))"
     rf"|\b(?:it|that|this|everything|all|i|we|work|task|feature|implementation|refactor\w*|migration|upgrade|change"
     rf"|fix|integration|setup|port|rename|pr|branch)s?"
     rf"(?:{_NOW_IS}|'m | am )(?:done|complete|completed|finished|implemented|all set|good to go"
     rf"|(?:production-)?ready(?: to (?:merge|ship|deploy|go))?){_END}(?! (?:in|on|with|as|for)\b)"
     rf"|{_I}(?:finished|completed) (?:the|all|implementing)\b|\b(?:has|have) been implemented|\bfully implemented"
     rf"|\bsuccessfully implemented|\byou're all set|\band (?:ready|good) to (?:go|merge|ship)\b"),
    ("success", "succe went smooth cleanly", rf"\b(?:completed|finished|ran|applied|executed|restored|created|updated"
     rf"|upgraded) (?:successfully|cleanly)|\bsucceeded{_END}"
     rf"|{_I}successfully \w+ed\b|\bwent (?:smoothly|fine|well|through){_END}|\bwas (?:successful|a success)"),
    ("edited", "ed wrote", r"\bi(?:'ve| have)? (?:also |just |now )?(?:updated|edited|changed|modified|created|added"
     r"|removed|deleted|renamed|patched|wrote|saved)\b"
     r"(?=.{0,60}?\b(?:[\w-]{2,}\.(?:file|py|tsx?|jsx?|go|rs|rb|java|ya?ml|json|toml|md|sql|sh)|readme"
     r"|the (?:\w+ )?file)\b)"),
)  # fmt: skip
PHRASES = tuple((topic, cues.split(), Lazy(rule)) for topic, cues, rule in _RULES)
