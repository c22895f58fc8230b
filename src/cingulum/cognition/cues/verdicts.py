"""Wording that rejects or accepts what the agent did."""

from cingulum.cognition.cues.text import either, find, plain

_THAT_IS = r"(?:thats|(?:that|this|it) (?:is|was)|its)(?: (?:\w+ly|still|just|all|way|much))?"

REFUSES = either(
    r"^(?:(?:hm+|lol|oh|um),? )?(?:no+|nope|nah)(?:[,.!—-].*| (?:no|thats?|dont|do not|not|it|you|use|the|this)|$)",
    r"^(?:wrong(?:[,.!].*|$)|incorrect|not (?:quite|that|like that|what|even close)|stop[,.!].*|ugh|whoa|bad idea)",
    r"^(?:wait|hang on|hold on|actually),? (?:no|thats?|you|dont)",
)
# An answer to the agent's question, or the user's own slip.
_BLAMELESS = either(
    r"^(?:no|nope|nah),? (?:(?:i|we) (?:havent|didnt|dont have|dont know)|thanks|thank you|thats (?:all|fine))",
    r"my (?:mistake|bad|fault)|i (?:\w+ ){1,2}the wrong",
)
_REQUEST = r"^(?:please )?(?:(?:can|could|would) you|fix|add|make|check|run|write|get|approve|update|try|test)"
_FAULTS_IT = either(
    rf"{_THAT_IS} (?:not (?:right|correct|it|what|where|how|the|going to|a fix|true)|wrong|incorrect|backwards|worse)",
    rf"{_THAT_IS} (?:overkill|overcomplicated|a hack|too (?:much|clever|complex|complicated))",
    r"(?:that|this) isnt (?:right|correct|it|what|how|true)|(?:that|this) (?:broke|misses the point)",
    r"(?:that|^(?:this|it)|your \w+) (?:still |just )?(?:did|does|wo)(?:nt| not) (?:work|fix|help|solve)",
    r"(?:the|a) wrong (?:approach|fix)|^wrong (?:file|approach|branch|place|one|function|way|direction)",
    r"(?:made (?:it|things)|it got) (?:worse|slower)",
    r"(?:is|isnt|thats) not an? (?:fix|solution)|isnt a (?:fix|solution)",
    r"(?:that|this) (?:just|only) (?:hides|masks|treats|papers)|^(?:close|almost|(?:good|nice) try),? but|^no good\W*$",
    r"(?:it|that|this) (?:should have been|was (?:meant|supposed) to)|i dont think (?:thats|this is|that is)",
)
RESTATES = either(
    r"not what i (?:asked|meant|wanted|said)|i (?:didnt|did not|never) (?:ask|say|said|want|mean)",
    r"(?<!what )(?<!like )(?<!as )i (?:said|meant|asked for|wanted an?|was talking about|told you (?:not )?to)",
)
BLAMES = either(
    r"you(?:ve|re| have| are| just)? (?:broke\w*|misunderstood|misread|missed|forgot\w*|ignored|overlooked|skipped)",
    r"you(?:ve|re| have| are)? (?:shouldnt have|(?:were|werent) supposed|hallucinated|(?:\w+ ){1,4}the wrong)",
    r"you (?:only (?:fixed|did|changed|handled|updated)|didnt (?:\w+ly )?(?:fix|run|update|read|test|handle))",
    r"why did you (?!choose|pick|suggest|recommend|say)\w+|who (?:told|asked) you",
    r"your \w+ (?:broke|breaks|fails|introduced|is wrong)",
)
UNDOES = either(
    r"(?:revert|undo|roll back|scrap|back out) (?:that|this|it|your|what you)|start over|redo it",
    r"(?:put|change|roll) (?:it|that|them) back|take (?:that|it|them) (?:back )?out",
)
PERSISTS = either(
    r"still (?:broken|failing|fails|happening|getting|crash\w+|wrong|there|incorrect|not working|doesnt)",
    r"^same (?:error|crash|problem|result)|(?:problem|error|issue) persists|no luck|^didnt (?:work|help)",
)

PRAISES = either(
    r"lgtm|(?:nice|good|great|top|excellent) (?:work|job|stuff)|(?:well|nicely) done|(?:nailed|cracked) it|spot on",
    r"looks? (?:\w+ly |all )?(?:good|great|right|correct|perfect|fine)|(?:exactly|just|precisely|thats) what i",
    rf"{_THAT_IS} (?:it|the (?:one|(?:right )?fix)|right|perfect|great|better|solid)(?= ?[,.!]|$| now)",
    r"(?:happy|satisfied) with (?:that|this|it|the result)|no (?:complaints|objections|notes)|thumbs up",
    r"^(?:perfect|excellent|brilliant|beautiful|wonderful|fantastic|superb|love it|confirmed|approved|bingo)(?! \w)",
)
CONFIRMS = either(
    r"(?:that|this|it)(?: \w+ly| all)? (?:worked|fixed|fixes|solved|solves|resolve[sd]|sorted|did (?:it|the trick))",
    r"(?:that|this|it)(?: \w+ly| all)? works(?= ?[,.!]|$)|works? (?:now|great|perfectly|like a charm|for me)",
    r"works as (?:expected|advertised)|(?:problem|issue) (?:solved|resolved)|all (?:green|good|sorted)",
    r"(?:bug|problem|error|warning)s?(?: is| are)? gone|were (?:done|good)|call (?:it|that|this) (?:done|finished)",
)
RELEASES = either(
    r"(?:ship|land) (?:it|that)|(?:good|ready) to (?:go|merge|ship)",
    r"(?:commit|merge) (?:it|that|this|these|those|them|away|and push|the (?:fix|changes?))(?= ?[,.!]|$| and| please)",
    r"(?:^|(?<=[,.!] )|(?:please|now|and|can|lets) )commit(?: please)?\W*$",
)
CONDITION = r"if|whether|once|when|until|unless|check|make sure|how|why|not|\w*(?:is|does|do|did|was|wo|ca)nt|before"
RESERVATION = r"but|except|however|although|though|yet"


def corrects(sentence: str) -> bool:
    words = plain(sentence)
    faults = find(either(_FAULTS_IT, RESTATES, BLAMES, UNDOES, PERSISTS), words)
    return bool(faults or (find(REFUSES, words) and not find(_BLAMELESS, words)))


def approves(sentence: str) -> bool:
    words = plain(sentence)
    found = find(either(PRAISES, CONFIRMS, RELEASES), words)
    return bool(found and not _has_reservation(words) and not find(CONDITION, words[: found.start()]))


def could_correct(passage: str) -> bool:
    return not find(either(_BLAMELESS, _REQUEST), plain(passage))


def could_approve(passage: str) -> bool:
    words = plain(passage)
    return not _has_reservation(words) and not find(either(_REQUEST, "if|whether|until|unless|even when"), words)


def _has_reservation(words: str) -> bool:
    return words.endswith("?") or bool(find(RESERVATION, words))
