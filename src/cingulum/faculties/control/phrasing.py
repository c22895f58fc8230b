"""The ways in which English forbids, prefers, requires and tells of harm. `what` is always the deed."""

import re


def _pattern(*parts: str) -> re.Pattern[str]:
    return re.compile("".join(parts), re.IGNORECASE)


CLAUSE_END = re.compile(r"(?<=[.!?;:])\s+|\n+|\s[—–]\s|—|,?\s(?:so|but)\s")

# The verb that ends the cause in "X broke Y". After an article or a preposition, a participle is an adjective.
HURT = _pattern(
    r"^(?P<what>.+?)(?<!\bthe)(?<!\sa)(?<!^a)(?<!\ban)(?<!\bof)(?<!\bon)(?<!\bin)(?<!\bto)(?<!\bwith)(?<!\bfor)(?<!ing)",
    r"(?<!\ball)(?<!\band)(?<!\bwe)(?<!\bI) (?:(?:silently|also|once|just|still|only) )?",
    r"(?:(?!\w*eed|embed|shared)[a-z]{2,}ed(?=\s|$)|broke|breaks|corrupts|wipes|causes|crashes|destroys|deletes|lost",
    r"|loses|kills|leaks|took|brought|made|makes|left|hid|hides|hung|fails|overwrote|ran|blew|froze|threw|sent|cost",
    r"|let|ate|gave|got|put|shut|went|(?:did|does|do|was|will) ?n[o']t|won't|never|was|had)\b(?!-)",
)
HURT_BY = _pattern(
    r"\b(?:after|when|because(?: of)?|caused by|due to|(?:from|by)(?= \w+ing)|last time) ",
    r"(?:we |I |someone )?(?P<what>[^,]+)",
)
TRIED = _pattern(r"\btried (?:to )?(?P<what>.+?)(?:,| and |$)")
OPENS_WITH_DEED = _pattern(r"\w+ing\b|`|[^,]*? --?\w")

FORBIDS = [
    _pattern(
        r"^(?P<what>.+?) (?:is|are|was|were|has been) (?:strictly )?",
        r"(?:banned|forbidden|prohibited|deprecated|rejected|off.limits|not (?:allowed|permitted)|ruled out)",
        r"(?P<how>.*)",
    ),
    _pattern(r"^(?P<what>.+?) (?:is|are) (?:read.only|frozen|immutable|append.only|(?:auto.?)?generated)\b(?P<edit>)"),
    _pattern(r"^(?P<what>.+?) (?:(?:must|should|may|can) ?(?:not|never|n't) be|(?:is|are) never) (?P<how>.+)"),
    _pattern(
        r"(?:(?<![\w-])(?:never|do not|don't|will not|won't|(?:must|should|may) ?(?:not|n't)|avoid",
        r"|no longer|stop(?:ped)?(?= \w+ing)",
        r"|decided (?:against|not to)|rejected|ruled out|moved (?:away from|off)|(?:does not|doesn't) (?:want|like)",
        r"|hates|dislikes|nobody|no one)|^no|^we dropped) (?P<what>.+)",
    ),
]
PREFERS = [
    _pattern(r"^(?P<remedy>.+?)(?:,? (?:instead of|rather than)|(?:,| and) (?:not|never)| \(not) (?P<what>.+)"),
    _pattern(r"\b(?:prefers?|chose|picked|favou?rs?|went with|use) (?P<remedy>.+?) over (?P<what>.+)"),
    _pattern(r"\bprefers? (?P<remedy>.+?) to (?P<what>.+)"),
    _pattern(r"\b(?:switched|moved|migrated)\b.*? from (?P<what>.+?) to (?P<remedy>.+)"),
    _pattern(r"\breplaced (?P<what>.+?) with (?P<remedy>.+)"),
    _pattern(r"\bdropped (?P<what>.+?) (?:for|in favou?r of) (?P<remedy>.+)"),
]
ASK_FIRST = _pattern(r"\b(?:ask|check with|confirm|approval|permission|sign-off)\b.*? before (?P<what>.+)")
REQUIRES = [
    _pattern(r"\b(?:always|must) (?:pass|use|add|include|set) (?P<needs>.+?) (?:to|when|with|for|on) (?P<what>.+)"),
    _pattern(r"^(?:always |must )?(?P<needs>.+?) before (?P<what>.+)"),
    _pattern(r"\b(?:always|only) (?P<what>.+?) (?:with|using|through|via|from) (?P<needs>.+)"),
    _pattern(r"^(?P<what>.+?) only (?:with|using|through|via|from) (?P<needs>.+)"),
    _pattern(r"^(?P<what>.+?) (?:must (?:always )?(?:have|use|include|set|be|run|go)|needs?|requires?) (?P<needs>.+)"),
]
CHOOSES = _pattern(r"\b(?:us(?:e|es|ing)|with|only|chose|prefers?|standardi[sz]ed|switched|manager)\b")

# What follows the deed without being part of it.
ASIDE = _pattern(
    r",? (?:because|since|as it|which|or (?:it|you|the|else)|even|until",
    r"|to (?:fix|avoid|stop|make|get|speed|save|keep|cure|solve|free|clean|silence|resolve|hide|work))\b.*",
    r"|, (?:it|they|we|use|always)\b.*| \(.*",
    r"| in (?:committed|production|application|library|new|our) (?:\w+ )?code|^leave ",
    r"| (?:during|at|in) (?:the )?(?:day|peak|business|working|office)\b.*",
)
UNLESS = _pattern(r" (?:without|unless|except|outside(?: of)?|with no) ")
SETTING = _pattern(r",? (?:for|in|when|while|during|inside) |, to ")
BEFORE_REMEDY = _pattern(r" (?:as|in|with|through|via) |\buses? ")
OR = _pattern(r",? n?or |, ")
PARTICIPLE = _pattern(r"(?<= )[a-z]{3,}(?<!e)ed(?= (?!to|in|on|from|by|with)\w)")
# Names that only one kind of deed has in it.
UNMISTAKABLE = re.compile(r"(?<!\S)--[a-z][\w-]+|\b[a-z]+[A-Z]\w+|\b\w+(?=\(\))")
# Flags, identifiers, paths, modes and capitals are typed the same way every time.
CODE = re.compile(
    r"`[^`]+`|(?<!\S)--?[A-Za-z][\w-]*|(?<![\w./])[\w./]*(?:[a-z][A-Z]|[A-Za-z][_/.(][\w)])[\w./]*"
    r"|(?<!\S)\.\w+|\b\w+/|\b\d{3}\b|\b[A-Z]{5,}\b"
)
