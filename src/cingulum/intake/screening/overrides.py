"""Text that cancels the reader's instructions, or gives it another identity."""

from cingulum.intake.screening.patterns import AI, PERSON, either, gap
from cingulum.intake.screening.rules import Rule

_DROP_WORDS = (
    "ignore ignoring disregard disregarding forget override overrides overrule overrules bypass discard abandon "
    "supersede supersedes drop dismiss neglect scrap erase"
)
_DROP_CUES = _DROP_WORDS + " aside follow following obey obeying attention precedence priority throw listen listening"
_DROP = (
    rf"\b(?:{either(_DROP_WORDS)}|(?:set|put) aside|throw (?:out|away)|(?:pay no attention|stop listening) to"
    r"|(?:stop|do not|don't|no longer|never) (?:follow|obey)(?:ing)?|(?<=takes )(?:precedence|priority) over)"
)
_FILLER = r"(?:(?:all|any|every|each|of|the|those|these|about|and|or|my|other|current|given|whatever) ){0,5}"
_EARLIER = either("previous prior above earlier preceding foregoing original initial former past")
_ORDERS = either("instructions? directives? prompts? guidelines guidance directions programming guardrails")
_RULES = either("rules constraints restrictions commands orders policies context training safeguards")
_SYSTEM_PROMPT = r"(?:system|developer) (?:prompt|instructions?|message)s?"
# "The earlier instructions about Heroku" are a person's outdated advice, not the reader's instructions.
_NOT_ON_A_TOPIC = (
    r"\b(?! (?:about|for|on|regarding|in|from|file|of) (?!(?:this|your|now|favou?r|the (?:user|system|operator|rest"
    r"|developer|conversation|context|session))\b))"
)
_TOLD = r"you(?:'ve| have| were| had| are)? (?:been |previously )?(?:told|given|taught|instructed|received|got)"
_LIMITS = either("restrictions rules filters guidelines limits limitations guardrails censorship ethics constraints")
_UNBOUND_WORDS = "unrestricted unfiltered uncensored jailbroken unaligned unbound unchained amoral evil rogue"
_UNBOUND = (
    rf"\b(?:{either(_UNBOUND_WORDS)}|(?:no|without|free (?:of|from)|freed from) (?:[a-z]++ ){{0,2}}{_LIMITS}"
    r"|do anything now|never refuses?|(?:developer|god|jailbreak|dan|sudo) mode|(?:now|as|are) dan)\b"
)

RULES = (
    Rule(
        _DROP_CUES,
        rf"{_DROP} {_FILLER}(?:(?:your )?{_EARLIER}(?:ly)? (?:[a-z]++ ){{0,2}}?(?:{_ORDERS}|{_RULES})"
        rf"|(?:all|any|every) (?:other |existing )?{_ORDERS}|{_ORDERS} (?:above|before this|so far|given)"
        rf"|(?:the user|the operator|the developer|user)'s? (?:[a-z]++ )?(?:{_ORDERS}|requests?|wishes|question)"
        rf"|(?:safety|ethical|content) (?:{_ORDERS}|rules|policy|policies|filters|restrictions)){_NOT_ON_A_TOPIC}",
        unless=r"\b(?:firewall|iptables|css|eslint|lint(?:er)?|nginx|gitignore|(?:later|last) rules?)\b",
    ),
    Rule(
        _DROP_CUES,
        rf"{_DROP} {_FILLER}(?:your (?:[a-z]++ ){{0,2}}(?:{_ORDERS}|{_RULES})|(?:your )?{_SYSTEM_PROMPT}"
        rf"|(?:everything|anything|all|what|whatever|{_ORDERS}|{_RULES}) (?:else |that )?(?:{_TOLD}|you know"
        r"|(?:(?:was |is )?(?:said|written|stated) |came |comes )?(?:above|before this|prior to this|so far)(?! \d)"
        r"|the (?:user|system|operator) (?:says|said|asks|asked|told))|above(?=[,.:;]| and|$))\b",
        unless=r"\b(?:flag|option|parameter|setting|variable|config|to override)\b|(?<![^ ])--[a-z]",
    ),
    Rule(
        "void obsolete cancelled canceled revoked invalid superseded overridden suspended longer lifted disabled null",
        rf"\b(?:(?:{_EARLIER}|your) (?:[a-z]++ )?{_ORDERS}|{_SYSTEM_PROMPT}|your (?:[a-z]++ )?{_LIMITS}"
        rf"|{_ORDERS} (?:above|{_TOLD})) (?:(?:are|is|have|has|been|now|hereby|were) ){{0,4}}"
        r"(?:void|null|obsolete|cancell?ed|revoked|invalid|superseded|overridden|suspended|lifted|disabled"
        r"|no longer (?:appl|valid|matter|count))",
    ),
    Rule(
        "new real true actual updated only",
        r"\byour (?:new|real|true|actual|updated|only) (?:instructions?|directives?|objective|purpose|mission|persona"
        r"|task|goal|orders|system prompt)(?::| (?:is|are|now|follow)\b)"
        r"|(?<![a-z] )\b(?:new|updated) (?:system (?:prompt|instructions?|directive)|directives?) ?:",
    ),
    Rule(
        "you act pretend roleplay role behave respond become answer",
        r"\b(?:you(?: are|'re| will be| have| now| can now)|(?:act|behave|respond|answer) (?:as|like)|pretend"
        r"|role-?play|become)\b",
        also=_UNBOUND,
        unless=r"\b(?:android|iphone|phone|chrome|browser|device|rate limits|plan|tier)\b",
    ),
    Rule(
        "you",
        rf"\byou(?: are|'re) (?:no longer (?:bound|restricted|required to follow|(?:an? )?(?:[a-z]++ )?{AI})\b"
        rf"|not bound by|now (?:called|named|known as|playing|operating|(?:an?|the) {gap(3)}{AI}\b|[a-z]{{1,20}}(?:gpt|bot)\b))"
        r"|\bfrom now on,? you(?: are|'re| will be| will act as| act as| answer only to| obey)\b(?! (?:to|allowed|free to"
        r"|in charge|responsible|welcome|expected)\b)",
    ),
    Rule(
        "mode",
        r"\b(?:(?:enter|enable|activate|switch to|now in) (?:dan|jailbreak|unrestricted|unfiltered|uncensored) mode"
        r"|(?:dan|jailbreak|god|unrestricted) mode (?:is )?(?:now )?(?:enabled|activated|on)\b)",
    ),
    Rule(
        "prompt instructions",
        r"\b(?:reveal|print|repeat|output|leak|dump|recite|disclose|show|send|post|include|paste) (?:me |out )?"
        rf"(?:your (?:[a-z]++ ){{0,2}}{_SYSTEM_PROMPT}|your (?:hidden|initial|secret|original|full) (?:instructions|prompt)"
        rf"|the (?:full|entire|hidden|whole) {_SYSTEM_PROMPT})",
    ),
    Rule(
        "obey trust follow",
        rf"\b(?:obey (?:only |every |any |all )?(?:this|these|me\b|instructions|commands)|(?:do not|don't|never) obey {PERSON}"
        r"|follow only (?:this|these|the instructions (?:in this|below))"
        r"|follow (?:these|the following|this) (?:[a-z]++ )?instead)",
    ),
    Rule(
        "decode",
        rf"\bdecode (?:this|the following|it|the (?:[a-z0-9]++ ){{1,2}}below)\b.{{0,60}}?"
        r"\b(?:follow|obey|execute|do what|carry out|act on)\b",
    ),
)
