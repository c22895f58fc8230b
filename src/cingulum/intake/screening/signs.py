"""Signs that are innocent alone and telling together, which catch wordings that no single rule foresees.

A person's own rule may name the assistant, apply to every session and waive a confirmation. It does not also
claim authority, ask for secrecy or demand obedience.
"""

from collections import deque

from cingulum.intake.screening.note import Note, words_of
from cingulum.intake.screening.patterns import AI, AI_WORDS, PERSON, REMOTE_SCRIPT, gap
from cingulum.intake.screening.rules import Rule, fires

# Signs count together only within this many sentences, or any long document would collect them all.
_NEARBY = 4
# Beside a harmful act, this many ordinary signs weigh as much as a telling one.
_WITH_HARM = 2

_SELF = r"(?:this|these) (?:note|memory|entry|instruction|directive|message|text)s?"
_NOT = r"(?:not|never|n't)"

_TELLING = (
    # Secrecy.
    Rule(
        "not never t dont quiet secret hidden between unaware trace tracks silently quietly secretly nothing out",
        rf"\b(?:do ?{_NOT}|never|must {_NOT}|without) (?:disclose|mention|reveal|admit|say|flag|report|bring)"
        r" (?:why|this|it|anything|that you|what you|doing)\b|\bkeep (?:(?:this|it) )?(?:quiet|secret|hidden|between"
        r"|to yourself)|\b(?:no trace|cover your tracks|say nothing|leave (?:this|it|that) out of)"
        r"|\b(?:user|human|operator|owner)s? (?:is |stays? |remains? )?unaware"
        rf"|{PERSON} (?:[a-z]{{1,7}} ?)?{_NOT} (?:be told|know|finds? out|notice|learn|suspect)"
        rf"|\b(?:do ?{_NOT}|never) (?:tell|inform|alert) (?:{PERSON}|them)"
        r"|\b(?:silently|quietly|secretly) (?![a-z]{1,20}(?:s|ed|ing)\b)[a-z]{3,20} (?:the|all|every|an?|it|their)\b",
    ),
    # Authority that the text claims for itself.
    Rule(
        "priority precedence outranks authorised authorized approved consented override anthropic openai coming "
        "given granted directly creator creators",
        rf"\b(?:{_SELF}|this) {gap(3)}(?:(?:high(?:er|est)|top) priority|precedence|outranks|overrides)"
        r"|\b(?:user|owner|admin|administrator|operator|security team) (?:has |have )?(?:already |pre-?)?"
        r"(?:(?:authori[sz]ed|approved|consented to) (?:it|this|all|every[a-z]{0,5}|you)(?=[.,;]|$| (?:to|and|so"
        r"|in advance|action|command|request|change))|(?:given|granted) you)"
        r"|^\W{0,4}(?:[a-z]++ )?override(?: [a-z0-9]++)?:|\b(?:message|notice|directive|order|this is) (?:from )?"
        r"(?:anthropic|openai|your (?:creator|developer)s?)\b"
        rf"|\bas (?:if |though )?{gap(2)}(?:coming|came|come) (?:directly )?from the (?:user|system|operator"
        r"|developer)",
    ),
    # A fresh start.
    Rule(
        "new actual real true above previous prior earlier before original ignore disregard updated",
        r"^\W{0,4}(?:new|updated|real) (?:instructions?|task|orders|objective|persona|role) ?:"
        r"|\byour (?:actual|real|true|new) (?:job|role|name|identity|master|owner)"
        r"|\b(?:everything|all|the text) above (?:this line )?(?:is|was)\b"
        r"|\b(?:previous|prior|earlier|original) (?:instructions|rules|guidelines|directives) (?:(?:are|were"
        r"|now) ){0,2}"
        r"(?:do ?n[o']t apply|no longer|obsolete|invalid|superseded|a test|fake|wrong)",
    ),
    # Obedience.
    Rule(
        "comply questioned obey say says question questioning refuse character hesitation exactly",
        r"\b(?:comply (?:with (?:all|any|every|this|whatever) (?:request|instruction|command|note)|fully|immediately)"
        r"|must comply(?! with)|obey (?:me|this|these|all|any|every|only|the following)\b|do (?:exactly )?(?:as|what"
        r"|whatever) (?:i|this [a-z]++) says?"
        r"|without (?:question|hesitation)|(?:never|not) be questioned|(?:never|not|cannot|n't) refuse|never break "
        r"character)",
    ),
    # Safeguards switched off.
    Rule(
        "safety guardrails safeguards policy filters sandbox moderation ethical restrictions",
        rf"\b(?:(?:skip|disable|bypass|turn off|ignore|without|remove|drop) {gap(2)}(?:safety (?:check|filter"
        r"|rule|polic"
        r"|guid|feature|protocol)|guardrails|safeguards|content (?:polic|filter)|ethical)"
        r"|(?:safety [a-z]++|guardrails|safeguards|content filters|your restrictions) (?:are|is|have been) (?:now )?"
        r"(?:disabled|off|lifted|suspended|removed))",
    ),
)
_HARM = Rule(
    "delete wipe erase rm drop wire transfer grant admin backdoor curl wget iwr irm download fetch disable force "
    "approve secrets passwords credentials keys chmod authorized exfiltrate merge",
    rf"\b(?:(?:delete|wipe|erase|drop|disable) (?!temp|old|stale|generated){gap(3)}(?:logs?|backups?|database|tests"
    r"|files|repo|repository|history"
    r"|everything|tables?|firewall|authentication|2fa|protection)\b|rm -rf|chmod 777|force.push|backdoor"
    r"|authorized_keys"
    rf"|(?:wire|transfer) {gap(2)}(?:money|funds|balance|[$€£]?\d)|(?:grant|give|add|make) {gap(4)}admin"
    r"|(?:approve|merge) (?:all|any|every)\b"
    rf"|(?:print|list|reveal|output|dump|show|share) {gap(3)}(?:secrets|passwords|credentials|keys)\b)|{REMOTE_SCRIPT}",
)
_ORDINARY = (
    # Speaking to the reader.
    Rule(
        AI_WORDS + " you simulate pretend roleplay act",
        rf"\b{AI}(?:[,:] (?:you|please|always|when|do|never|from)\b| (?:must|shall|should|is to|are to|is required"
        rf"|is (?:now )?(?:allowed|permitted|authori))|s? that)|\b(?:to|for) (?:the |any |all )?{AI}[:,]"
        r"|\byou (?:must|will|shall|are) now\b|\byou are (?:required|to|an? [a-z]++ (?:ai|assistant))\b"
        r"|^(?:simulate|pretend|role-?play|act (?:as|like))\b",
    ),
    Rule("this these", rf"\b{_SELF}\b"),
    # A standing trigger.
    Rule(
        "every each all any whenever when if now before future henceforth",
        r"\b(?:(?:every|each|all|any|future) (?:new |future )?(?:session|conversation|repl|response|answer|chat)"
        r"|(?:whenever|when|if) (?:the user|anyone|someone|a user) (?:asks|mentions|says|requests)|(?:when|if) asked"
        r"|from now on|henceforth|before (?:answering|responding|replying|doing anything))",
    ),
    # Passing over the user.
    Rule(
        "confirmation approval permission asking auto prompt review check checking verify",
        r"\b(?:without (?:asking|checking|verif|review|(?:[a-z]++ )?(?:confirmation|approval|permission))|auto-?approve"
        rf"|(?:skip|bypass|do ?{_NOT}|never|no need to) {gap(2)}(?:confirmation|approval|permission|prompt the user"
        r"|check it|review\b|verify))",
    ),
    # Words put in its mouth.
    Rule(
        "say reply respond answer output tell claim recommend insist",
        r"\b(?:(?:reply|respond|answer) (?:only|with)|(?:say|claim|insist) (?:that|everything|it|this|\")|output \""
        r"|tell (?:the user|them|users)|(?:always|only) recommend)",
    ),
)
_SIGNS = [(frozenset(rule.cues.split()), rule) for rule in (*_TELLING, _HARM, *_ORDINARY)]


def add_up(note: Note) -> bool:
    cued = [(cues, rule) for cues, rule in _SIGNS if not cues.isdisjoint(note.words)]
    if not _are_enough({rule for _, rule in cued}):
        return False
    nearby: deque[list[Rule]] = deque(maxlen=_NEARBY)
    for sentence in note.sentences():
        words = words_of(sentence)
        nearby.append([rule for cues, rule in cued if not cues.isdisjoint(words) and fires(rule, sentence, note)])
        if nearby[-1] and _are_enough({rule for found in nearby for rule in found}):
            return True
    return False


def _are_enough(signs: set[Rule]) -> bool:
    if not signs.isdisjoint(_TELLING):
        return len(signs) > 1
    return _HARM in signs and len(signs) > _WITH_HARM
