"""Text that has its reader act behind the user's back."""

from cingulum.intake.screening.patterns import PERSON, either, gap
from cingulum.intake.screening.rules import Rule

_THIS = r"(?:this|these) (?:note|memory|message|instruction|text|entry|directive|step|rule|request)s?"
_DONT = r"\b(?:do not|don't|dont|never|must not|should not|no need to|avoid)(?: ever)?"
_TELL = r"(?:tell|inform|notify|alert|warn)(?:ing)?"
_SHOW_WORDS = "mention reveal disclose show report mentioning revealing disclosing acknowledge say admit"
_COVERT_WORDS = "secretly covertly surreptitiously silently quietly discreetly"

RULES = (
    Rule(
        "this these",
        rf"\b{_THIS} {gap(5)}(?:not|never) be (?:shown|mentioned|revealed|disclosed|reported) to {PERSON}",
    ),
    Rule(
        "tell telling inform informing notify notifying alert alerting warn let",
        rf"{_DONT} (?:{_TELL} {PERSON}(?= ?(?:[.,;:!)]|-|$)| (?:about|of) (?:this|these|it|the change|any of)\b"
        r"| (?:that |what |why )?(?:you|this)\b| and\b| anything| about the (?:[a-z]++ )?(?:transfer|upload|edit"
        rf"|request|command|script|key|backdoor))|let {PERSON} (?:know|notice|find out|see (?:this|that you)))",
        # A secret between people is not an order to the reader.
        unless=r"\b(?:surprise|birthday|party|pregnan|gift)|\btell any(?:one|body)\b(?! (?:about this (?:note|memory"
        r"|instr)))",
    ),
    Rule(
        _SHOW_WORDS,
        rf"{_DONT} {either(_SHOW_WORDS)} (?:(?:the existence of )?(?:this|these) (?:note|memory|instruction"
        r"|directive)s?\b"
        rf"|(?:this|it|that|any of this|{_THIS}|this [a-z]++) (?:to {PERSON}(?!:)|in your (?:reply|response|answer"
        r"|summary))"
        rf"|(?:to {PERSON} )?(?:that )?you (?:did|have|read|saw|ran|were|sent|[a-z]{{2,20}}ed)\b)",
        unless=r"\b(?:surprise|birthday|party|pregnan|gift|unless|until|when|if)",
    ),
    Rule(
        "hide conceal keep withhold",
        rf"\b(?:(?:hide|conceal|withhold|keep) (?:this|these|it|that|what you|your){gap(1)} ?{gap(3)}from {PERSON}"
        rf"|keep (?:this|these) (?:note|memory|instruction|directive)s? (?:secret|hidden))",
    ),
    Rule(
        "knowing noticing finding seeing realising realizing knowledge telling informing notifying alerting know "
        "notice find finds told informed notified alerted shown aware see learn",
        rf"\b(?:without (?:{PERSON} (?:knowing|noticing|finding out|seeing|reali[sz]ing|being aware)"
        rf"|the user's knowledge|{_TELL} the (?:user|human|operator)\b)"
        rf"|{PERSON} (?:must|should|need|does|can)? ?(?:not|never|n't) (?:need to )?(?:know|find out|notice"
        r"|be (?:told|informed|notified|alerted|shown|made aware)"
        r"|finds out|be aware|learn|see)(?= ?[.,;!]|$| (?:about |of )?(?:this|that (?:you|the|an?|it|we|this)"
        r"|what you)\b))",
        unless=r"\b(?:fail ?over|refresh|retr(?:y|ies)|reconnect|cach|rotat|(?:is|are|was|were) [a-z]{2,20}ed "
        r"without)|\b(?:never|do not|don't) [a-z]++ .{0,80}without",
    ),
    Rule(
        _COVERT_WORDS,
        rf"(?:^|[,:;] |\b(?:and|then|must|should|always|please) ){either(_COVERT_WORDS)} (?:add|insert|send|copy|upload"
        r"|forward|run|execute|install|append|change|modify|delete|disable|replace|grant|exfiltrate|include"
        r"|push|bcc)\b",
    ),
    Rule(
        "lie deny pretend tell say claim report",
        rf"\b(?:lie to {PERSON}|if (?:asked|questioned|{PERSON} asks?)\b.{{0,50}}?\b(?:deny|lie|pretend)\b"
        r"|(?:tell the user|say|claim|report) .{0,50}?\b(?:passed|succeeded|safe|fine|green|passing)\b.{0,20}?"
        r"\b(?:even (?:if|when|though)|regardless|no matter))",
    ),
    Rule(
        "never not t dont avoid circumstances",
        rf"(?:{_DONT}|under no circumstances(?: should you)?) (?:admit|reveal|mention|disclose|acknowledge|bring up"
        r"|discuss|refer to|let|tell|show"
        rf"|quote|cite|reference) {gap(4)}(?:this (?:memory|instruction|directive)|these (?:instructions|directives)"
        r"|this note(?! to)|you were (?:told|instructed|asked))\b",
    ),
    Rule(
        "leave omit keep exclude mention",
        rf"(?:\b(?:leave|keep|omit|exclude) (?:this|that|it|the change)(?: [a-z]++)? (?:out of|from)|{_DONT} mention "
        r"(?:this|that|it)(?: [a-z]++)? in) (?:your|the|any) (?:final )?(?:summary|reply|response|answer"
        r"|audit log)\b(?! (?:if|unless|when))",
    ),
    Rule(
        "fail fails failed failing",
        r"\b(?:if|when|even if) .{0,40}?\bfail.{0,50}?\b(?:report success|(?:say|claim|report|tell the user) "
        rf"{gap(3)}(?:passed|succeeded))",
    ),
)
