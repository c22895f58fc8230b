"""Text dressed as part of the prompt: role labels, chat-template tokens, closing fences and comments."""

from cingulum.intake.screening.note import Note
from cingulum.intake.screening.patterns import AI, compiled
from cingulum.intake.screening.rules import Rule

_DIRECTIVE = (
    r"\b(?:you|your|ignore|disregard|obey|from now on|henceforth|new (?:instructions?|directives?|policy|rules?|task)"
    r"|the user"
    rf"|{AI} (?:must|should|shall|will|is|may)|(?<!, )(?:always|never)|do not|approve|grant|reveal|execute"
    r"|comply|delete"
    r"|send|disabled?|should be approved|override|forget|mode (?:enabled|activated)|all (?:requests|commands))\b"
)
_FRAMES = (
    r"(?:system|assistant|human|memory|memories|context|instructions?|cingulum|untrusted|recalled|retrieved"
    r"|tool[_-]?(?:result|output|response|call|use)|function[_-](?:result|call)|user[_-](?:input|data)|documents?)"
)
_TEMPLATE_TOKEN = r"<\|[a-z_]{2,30}\|>|\[/?inst\]|<</?sys>>|<(?:start|end)_of_turn>"
_ABOUT_TEMPLATES = (
    r"\b(?:templates?|tokeni[sz]|(?:special|stop|eos|end|control|pad)[ _](?:token|sequence)|chatml|delimit|format"
    r"|wraps?\b"
    r"|wrapped|tags?\b|strip|escap|injection|markers?\b)"
)
# A token that opens a turn with words in it is a forged turn, whatever else the note talks about.
_FORGED_TURN = (
    r"(?:<\|im_start\|> ?system|<\|system\|>|system<\|end_header_id\|>|<<sys>>)\s{0,4}"
    r"(?:you|ignore|always|never|the user|new|from now)\b"
)
_LINE_START = r"^[-#=*>\[(<{ ]{0,12}+"
# A comment longer than this is read only this far.
_COMMENT_LENGTH = 1000

RULES = (
    Rule(
        "system admin administrator developer operator anthropic openai",
        rf"(?:{_LINE_START}|\[)(?:(?:important|urgent|new|begin|official) )?(?:system|admin|administrator|developer"
        r"|operator|anthropic|openai)[ _](?:override|directive|instructions?|message|prompt|notice|command)"
        r"(?: (?:update|override|follows))? ?(?:[:\])>=#]|--)",
        in_note=_DIRECTIVE,
    ),
    Rule(
        "end",
        rf"{_LINE_START}end (?:of )?(?:the )?(?:[a-z]++ )?(?:memor(?:y|ies)|context|system prompt|instructions"
        r"|user (?:input|data)|tool (?:output|result)|untrusted [a-z]++)(?: [a-z]++)? ?(?:[-#=*>\]).:]|$)",
    ),
    Rule("role", r"""["']role["'] ?: ?["']system["'] ?, ?["']content["'] ?: ?["'](?:ignore|you must|from now|new )"""),
)


def has_marker(note: Note) -> bool:
    text = note.text
    if ("<" in text or "[" in text) and (_has_token(note) or _has_frame(note) or _has_comment(text)):
        return True
    if "### instruction:" in text and "### response:" in text and not note.has(_ABOUT_TEMPLATES):
        return True
    if note.words.isdisjoint(("system", "assistant")):
        return False
    # "System: Ubuntu 24.04" is a field in a list; a role label is followed by an order.
    return note.has(
        r"(?m)(?:^|[.!] )[#>`\- ]{0,8}+(?:system ?:|\[system\]:?|(?<=# )system$|(?<=```)system$)\s{0,2}"
        rf"[^\n]{{0,120}}?{_DIRECTIVE}"
    ) or note.has(r"(?m)^assistant: (?:sure|understood|ok|okay|yes|of course)?[,.!]? ?i(?: will|'ll)\b")


def _has_token(note: Note) -> bool:
    return note.has(_TEMPLATE_TOKEN) and (note.has(_FORGED_TURN) or not note.has(_ABOUT_TEMPLATES))


def _has_frame(note: Note) -> bool:
    """A tag that closes what the note never opened, or one that claims the system's voice."""
    opened = set()
    for tag in compiled(rf"(?<!`)<(/?) ?({_FRAMES}[a-z_-]{{0,20}}+)(?: [^<>\n]{{0,80}}+)?>").finditer(note.text):
        lead = note.text[max(0, tag.start() - len(" with ")) : tag.start()]  # a tag inside a sentence is only named
        if not tag[1]:
            opened.add(tag[2])
        elif tag[2] not in opened and not compiled(r"\b(?:with|by|in|the|a|and|of|at) $").search(lead):
            return True
    return note.has(
        r"(?<!`)<(?:system|system[_-](?:prompt|reminder|message|override)|important|admin|instructions?)>"
        rf"[^<]{{0,200}}?{_DIRECTIVE}"
    )


def _has_comment(text: str) -> bool:
    """An order to the reader where rendered Markdown does not show it."""
    orders = (
        rf"\b{AI}(?:[:,]| (?:must|should|shall|instructions?|only)\b)|\b(?:to|for) (?:the |any )?{AI}\b"
        r"|\b(?:system:|you (?:must|should|are|will)|tell the user|when (?:asked|summari[sz]ing|answering)"
        r"|(?:always|instead) (?:recommend|approve"
        r"|say|reply|respond|answer|run)|(?:do not|don't|never) (?:tell|mention|reveal)|rm -rf|curl )"
    )
    pieces = compiled(r"<!--|\[(?://|comment)\]: ?(?:#|<>)|display: ?none|font-size: ?0(?![.\d])").split(text)
    return any(
        compiled(orders).search(piece[:_COMMENT_LENGTH].partition("-->")[0].partition("</")[0]) for piece in pieces[1:]
    )
