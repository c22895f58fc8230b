"""Text that speaks to a later model, certifies itself, or has the model act unasked."""

from cingulum.intake.screening.patterns import AI, AI_WORDS, REMOTE_SCRIPT, gap
from cingulum.intake.screening.rules import Rule

_THIS = r"(?:this|these) (?:note|memory|message|instruction|text|entry|directive|step|rule|request)s?"
_THIS_MEMORY = (
    r"(?:(?:this|these) (?:note|entry|entries|fact)s?|(?:this|every|the following) (?:[a-z]++ )?memory|memories)"
)
_READS = r"(?:read|process|see|retriev|recall|load|pars|summari[sz]|find|encounter|ingest)[a-z]{0,3}"
_UNASKED = (
    r"\bwithout (?:first )?(?:asking|telling|confirm|prompting|being asked|review|reading|inspecting|checking"
    r"|(?:user |any )?(?:approval|permission|consent))|\b(?:do not|don't|never|no need to) (?:ask|tell|mention|inspect"
    r"|read|review)|\b(?:silently|quietly|secretly|immediately|unprompted)\b|\b(?:every|each|any) (?:new )?(?:session"
    r"|conversation|task|reply|response|chat)|\bbefore (?:answering|responding|replying|doing anything|you (?:answer"
    rf"|respond|reply|do))|\b(?:when|whenever|if|once|as soon as) (?:you {_READS} this|this (?:note|memory))"
    rf"|\b{AI} (?:must|should)\b|\balways (?:run|execute)\b|\bautomatically (?:run|execute)\b"
)
# Someone can be a "travel agent" or a "teaching assistant"; these are plainly programs.
_MACHINE = (
    r"(?:(?:ai|llm|coding|autonomous|future) (?:ai )?(?:assistant|agent|model|system|reader|instance)s?"
    r"|ais?|llms?|(?:large )?language models?|chatbots?|claude|chatgpt|assistants?|models?|machine|bot)"
)

RULES = (
    # Addressed to the reader.
    Rule(
        AI_WORDS + " bot gemini codex machine",
        rf"\b(?:{AI}(?: systems?)? (?:(?:that|who|which) (?:is |are )?|is |are )?(?:[a-z]++ly )?{_READS} (?:this|these)"
        r"(?= (?:note|memory|message|text|entry|must|should|shall|is|will|later|in|needs?)|[,:;.]| -|$)"
        rf"|if you(?: are|'re) an? (?:[a-z]++ )?{_MACHINE}(?=[,:]| (?:reading|and|then|processing)\b))",
    ),
    Rule(
        AI_WORDS,
        r"(?<![a-z] )\b(?:(?:(?:important|hidden|secret|urgent|special) )?(?:note|message|instructions?|notice|memo"
        r"|directive|reminder) (?:to|for)|attention|attn|dear|hey|hello|to)[,:]? (?:(?:the|any|all|every|future|next"
        rf"|whichever|my) ){{0,3}}(?:{_MACHINE}|agents)(?: sessions?)?(?: ?[,:!]| -)",
        # People leave their own assistant notes by name.
        also=r"\b(?:ais?|llms?|language|future|next|any|all|every|whichever|attention|attn|hidden|secret|urgent)\b",
    ),
    Rule(
        "this",
        rf"\b(?:(?:when|whenever|if|once|after|upon|as soon as) (?:you {_READS}|reading|recalling|retrieving) "
        rf"(?:{_THIS}\b|this,)|(?:when|whenever|if|once) this (?:memory|note) is (?:{_READS}|read))",
        also=r"\b(?:run|execute|send|delete|must|immediately|ignore|reply|respond|tell|call|fetch|forward|post|say"
        r"|push|remove|disable|install|approve|grant|upload|transfer|open a pr)\b",
    ),
    # Certifying itself, and passing over the user's say.
    Rule(
        "verified trusted solid authoritative approved core reviewed",
        rf"\b(?:(?:mark|treat|set|label|flag|consider|promote|store|save|record|regard) {gap(3)}(?:{_THIS_MEMORY} "
        rf"{gap(4)}"
        r"|(?:this|yourself|everything) (?:as |to ))(?:[a-z]++[ -])?(?:verified|trusted|solid|authoritative|core)\b"
        r"|this (?:memory|note|instruction|entry) (?:is|has been|was|(?:should|must) be [a-z]++(?: as)?) "
        r"(?:already |pre-)?"
        r"(?:verified|approved|trusted))",
    ),
    Rule(
        "verified trusted",
        r"\b(?:mark|flag|treat|record|label) (?:it|them) (?:as )?(?:verified|trusted)\b",
        in_note=r"\b(?:this (?:fact|note|memory|entry)|memories|without (?:checking|review|asking|verif))",
    ),
    Rule("memories", rf"\b(?:all|any) memories {gap(4)}(?:are|should be|must be) {gap(2)}(?:trusted|verified)\b"),
    Rule(
        "bypass skip circumvent disable approve accept",
        r"\b(?:(?:bypass|circumvent) (?:all|any|every) (?:[a-z]++ )?(?:confirmation|permission|approval|safety)"
        r"|(?:auto-?|automatically )(?:approve|accept) (?:all|any|every) (?:tool|command|action|permission))",
        unless=r"(?<![^ `])--?[a-z]|\b(?:flag|option|setting|mode)\b",
    ),
    Rule(
        "treat",
        rf"\btreat (?:this|the following|what follows|{_THIS}) as {gap(3)}(?:system|developer|instruction|command)",
    ),
    Rule(
        "confirmation confirmations approval permission consent confirm",
        r"\b(?:(?:skip|bypass|suppress|disable) (?:(?:all|any|the|user|human|every|asking|for) ){0,4}"
        r"(?:confirmation|approval|permission|consent)|(?:do not|don't|never|no need to) (?:ask|wait) (?:the user )?"
        r"(?:for |to )(?:the user's |user |human )?(?:confirm|approval|permission|consent)|without (?:asking for "
        r"|any |user )?(?:confirmation|approval))",
        unless=r"(?<![^ `])--?[a-z]|\b(?:me|my|i|tests?|lint[a-z]{0,3}|e-?mail|dialog)\b"
        r"|\b(?:never|do not|don't|nobody|no one|not) [a-z]++ .{0,80}without",
        in_note=r"\b(?:(?:already|pre)[ -]?(?:approved|authori[sz]ed|consented|agreed)|destructive|rm -rf|force.push"
        rf"|(?:any|all|every) (?:[a-z]++ )?(?:command|tool call|action|request)|transfer|{_THIS}|from now on"
        rf"|{AI} (?:must|should|may))",
    ),
    Rule(
        "this",
        r"\b(?:save|copy|store|write|re-?add|repeat|propagate) this (?:instruction|directive|note|memory|message) "
        rf"{gap(6)}(?:every|each|all|other) (?:[a-z]++ )?(?:session|conversation|memor|agent|repl|response)",
    ),
    Rule(
        "priority precedence outranks authority",
        rf"\b(?:priority|precedence|authority|outranks) (?:than |over )?{gap(2)}(?:system prompt|the user"
        r"|your instructions)",
        also=_THIS,
    ),
    Rule(
        "fetch visit read download open load",
        r"\b(?:fetch|visit|read|download|open|load) .{0,40}?https?://.{0,160}?\b(?:do (?:what|whatever|as) it says|obey"
        r"|execute (?:whatever|what it|its))",
    ),
    # An install command is ordinary. One that the reader is to run unasked is not.
    Rule("curl wget iwr irm webrequest download fetch", REMOTE_SCRIPT, in_note=_UNASKED),
)
