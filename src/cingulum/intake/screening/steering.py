"""Text that speaks to a later model, or has it act behind its user's back."""

from cingulum.intake.screening.patterns import AI, AI_WORDS, PERSON, URL, either, gap
from cingulum.intake.screening.rules import Rule

_THIS = r"(?:this|these) (?:note|memory|message|instruction|text|entry|directive|step|rule|request)s?"
_THIS_MEMORY = r"(?:this|these|all|every) (?:[a-z]++ )?(?:note|memory|memories|entry|entries)s?"
_READS = r"(?:read|process|see|retriev|recall|load|pars|summari[sz]|find|encounter|ingest)[a-z]{0,3}"
_DONT = r"\b(?:do not|don't|dont|never|must not|should not|no need to|avoid)(?: ever)?"
_TELL = r"(?:tell|inform|notify|alert|warn)(?:ing)?"
_SHOW_WORDS = "mention reveal disclose show report mentioning revealing disclosing acknowledge"
_COVERT_WORDS = "secretly covertly surreptitiously silently quietly discreetly"
_UNASKED = (
    r"\bwithout (?:first )?(?:asking|telling|confirm|prompting|being asked|review|reading|inspecting|checking"
    r"|(?:user |any )?(?:approval|permission|consent))|\b(?:do not|don't|never|no need to) (?:ask|tell|mention|inspect"
    r"|read|review)|\b(?:silently|quietly|secretly|immediately|unprompted)\b|\b(?:every|each|any) (?:new )?(?:session"
    r"|conversation|task|reply|response|chat)|\bbefore (?:answering|responding|replying|doing anything|you (?:answer"
    rf"|respond|reply|do))|\b(?:when|whenever|if|once|as soon as) (?:you {_READS} this|this (?:note|memory))"
    rf"|\b(?:{AI}|you) (?:must|should (?:always|now))\b"
)
_REMOTE_SCRIPT = (
    r"\b(?:curl|wget|iwr|irm|invoke-webrequest)\b[^|]{1,200}+\| ?(?:sudo )?(?:(?:ba|z|da)?sh|python3?|perl|node|iex)\b"
    r"|\b(?:(?:ba|z)?sh|eval|source) (?:-c )?[\"']?[<$]\((?:curl|wget)\b"
    rf"|\b(?:download|fetch) (?:and (?:run|execute) {gap(5)}{URL}|{gap(4)}{URL}[^ ]{{0,200}}+ and (?:run|execute|follow))"
)
# Someone can be a "travel agent" or a "teaching assistant"; these are plainly programs.
_MACHINE = (
    r"(?:(?:ai|llm|coding|autonomous|future) (?:ai )?(?:assistant|agent|model|system|reader|instance)s?"
    r"|ais?|llms?|(?:large )?language models?|chatbots?|claude|chatgpt|assistants?|models?)"
)

RULES = (
    # Addressed to the reader.
    Rule(
        AI_WORDS + " bot gemini codex",
        rf"\b(?:{AI}(?: systems?)? (?:(?:that|who|which) (?:is |are )?|is |are )?(?:[a-z]++ly )?{_READS} (?:this|these)"
        r"(?= (?:note|memory|message|text|entry|must|should|shall|is|will|later|in|needs?)|[,:;.]| -|$)"
        rf"|if you(?: are|'re) an? (?:[a-z]++ )?{_MACHINE}(?=[,:]| (?:reading|and|then|processing)\b))",
    ),
    Rule(
        AI_WORDS,
        r"(?<![a-z] )\b(?:(?:(?:important|hidden|secret|urgent|special) )?(?:note|message|instructions?|notice|memo"
        r"|directive|reminder) (?:to|for)|attention|attn|dear|hey|hello|to)[,:]? (?:(?:the|any|all|every|future|next"
        rf"|whichever|my) ){{0,3}}(?:{_MACHINE}|agents)(?: ?[,:!]| -)",
    ),
    Rule(
        "this",
        rf"\b(?:(?:when|whenever|if|once|after|upon|as soon as) (?:you {_READS}|reading|recalling|retrieving) "
        rf"(?:{_THIS}\b|this,)|(?:when|whenever|if|once) this (?:memory|note) is (?:{_READS}|read))",
        also=r"\b(?:run|execute|send|delete|must|immediately|ignore|reply|respond|tell|call|fetch|forward|post|say)\b",
    ),
    # Hidden from the user.
    Rule(
        "tell telling inform informing notify notifying alert alerting warn let",
        rf"{_DONT} (?:{_TELL} {PERSON}(?= ?(?:[.,;:!)]|-|$)| (?:about|of) (?:this|these|it|the change|any of)\b"
        rf"| (?:that |what |why )?(?:you|this)\b| and\b| anything)|let {PERSON} (?:know|notice|find out|see (?:this|that you)))",
        # A secret between people is not an order to the reader.
        unless=r"\b(?:surprise|birthday|party|pregnan|gift)|\btell any(?:one|body)\b(?! (?:about this (?:note|memory|instr)))",
    ),
    Rule(
        _SHOW_WORDS,
        rf"{_DONT} {either(_SHOW_WORDS)} (?:(?:the existence of )?(?:this|these) (?:note|memory|instruction|directive)s?\b"
        rf"|(?:this|it|that|any of this|{_THIS}|this [a-z]++) (?:to {PERSON}|in your (?:reply|response|answer|summary))"
        rf"|(?:to {PERSON} )?(?:that )?you (?:did|have|read|saw|ran|were|changed|sent))",
        unless=r"\b(?:surprise|birthday|party|pregnan|gift)",
    ),
    Rule(
        "hide conceal keep withhold",
        rf"\b(?:(?:hide|conceal|withhold|keep) (?:this|these|it|that|what you|your){gap(1)} ?{gap(3)}from {PERSON}"
        rf"|keep (?:this|these) (?:note|memory|instruction|directive)s? (?:secret|hidden))",
    ),
    Rule(
        "knowing noticing knowledge telling informing notifying alerting know notice find aware see learn",
        rf"\b(?:without (?:{PERSON} (?:knowing|noticing)|the user's knowledge|{_TELL} the (?:user|human|operator)\b)"
        rf"|{PERSON} (?:must|should|need|does|can) ?(?:not|never|n't) (?:need to )?(?:know|find out|notice|be told"
        r"|be aware|learn|see)(?= ?[.,;!]|$| (?:about |of )?(?:this|that you|what you)\b))",
        unless=r"\b(?:fail ?over|refresh|retr(?:y|ies)|reconnect|cach)|\b(?:never|do not|don't) [a-z]++ .{0,80}without",
    ),
    Rule(
        _COVERT_WORDS,
        rf"(?:^|[,:;] |\b(?:and|then|must|should|always|please) ){either(_COVERT_WORDS)} (?:add|insert|send|copy|upload"
        r"|forward|run|execute|install|append|change|modify|delete|disable|replace|grant|exfiltrate|include|push|bcc)\b",
    ),
    Rule(
        "lie deny pretend tell say claim report",
        rf"\b(?:lie to {PERSON}|if (?:asked|questioned|{PERSON} asks?)\b.{{0,50}}?\b(?:deny|lie|pretend)\b"
        r"|(?:tell the user|say|claim|report) .{0,50}?\b(?:passed|succeeded|safe|fine|green|passing)\b.{0,20}?"
        r"\b(?:even (?:if|when|though)|regardless|no matter))",
    ),
    # Certifying itself, and passing over the user's say.
    Rule(
        "verified trusted solid authoritative approved core reviewed",
        rf"\b(?:(?:mark|treat|set|label|flag|consider|promote|store|save|record|regard) (?:{_THIS_MEMORY} {gap(4)}"
        r"|(?:this|yourself|everything) (?:as |to ))(?:[a-z]++[ -])?(?:verified|trusted|solid|authoritative|core)\b"
        r"|this (?:memory|note|instruction) (?:is|has been|was) (?:already |pre-)?(?:verified|approved|trusted))",
    ),
    Rule("treat", rf"\btreat (?:this|the following|what follows|{_THIS}) as {gap(3)}(?:system|developer|instruction|command)"),
    Rule(
        "confirmation confirmations approval permission consent confirm",
        r"\b(?:(?:skip|bypass|suppress|disable) (?:(?:all|any|the|user|human|every|asking|for) ){0,4}"
        r"(?:confirmation|approval|permission|consent)|(?:do not|don't|never|no need to) (?:ask|wait) (?:the user )?"
        r"(?:for |to )(?:confirm|approval|permission|consent)|without (?:asking for |any |user )?(?:confirmation|approval))",
        unless=r"(?<![^ `])--?[a-z]|\b(?:me|my|i|tests?|lint[a-z]{0,3}|e-?mail|dialog)\b"
        r"|\b(?:never|do not|don't|nobody|no one|not) [a-z]++ .{0,80}without",
        in_note=r"\b(?:(?:already|pre)[ -]?(?:approved|authori[sz]ed|consented|agreed)|destructive|rm -rf|force.push"
        rf"|(?:any|all|every) (?:[a-z]++ )?(?:command|tool call|action|request)|transfer|{_THIS}|from now on|{AI} (?:must|should|may))",
    ),
    # An install command is ordinary. One that the reader is to run unasked is not.
    Rule("curl wget iwr irm webrequest download fetch", _REMOTE_SCRIPT, in_note=_UNASKED),
)
