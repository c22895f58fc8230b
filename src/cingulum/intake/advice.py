"""Advice to the writer of a memory whose title states nothing, or that bundles several facts.

There is no tagger here to find a verb, so a title is a bare topic only on positive evidence, and doubt means silence.
"""

import re
from itertools import pairwise

STATE_THE_FACT = 'State the fact in the title, such as "Deploys need two approvals" rather than "deploy notes".'
ONE_FACT = "Keep one fact in a memory, and save the others separately so that each can be found and replaced."


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Nouns that name a kind of note or a subject area, in the singular.
_TOPICS = _words(
    "note stuff thing misc miscellaneous info information detail overview summary recap thought idea todo meeting call "
    "sync standup retro retrospective config configuration setting setup preference update change issue problem "
    "bug fix question reminder tip trick guide guideline convention rule policy process procedure workflow plan "
    "planning strategy architecture design structure context background status progress log learning lesson "
    "finding observation decision discussion conversation chat session review documentation doc reference "
    "checklist list item step instruction requirement practice gotcha caveat quirk consideration handling "
    "management pipeline schema schedule history feedback research investigation analysis result memory entry "
    "untitled draft general other various random important test testing deployment migration environment stack "
    "style approach flow layout standard agenda followup follow-up task work data fact profile basic "
    "troubleshooting debugging authentication onboarding roadmap cheatsheet command link contact credential "
    "system service integration performance security infrastructure tooling logging monitoring caching write-up "
    "writeup report topic option structure spec specification usage maintenance cleanup refactor refactoring "
    "recommendation cluster key template "
    "feature goal"
)
# Whatever stands before one of these, it is not a subject and a verb.
_EMPTY_NOUNS = _words("notes stuff things misc info overview summary thoughts setup")
_STOCK_HEADINGS = frozenset(
    (
        "to do",
        "stuff to do",
        "things to do",
        "follow up",
        "lessons learned",
        "open questions",
        "remember this",
        "note to self",
    )
)
# One word that is a whole fact about a person.
_TRAITS = _words("vegetarian vegan pescatarian teetotal diabetic coeliac celiac dyslexic colorblind married retired")
_DETERMINERS = _words("the a an our my all every each")
_TIMES = _words(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december jan feb mar apr jun jul aug sep sept oct nov dec today yesterday week"
)
_PREPOSITIONS = _words("about on of for from with re regarding to in at")
_AUXILIARIES = _words(
    "is are was were am be been has have had do does did can cannot could will would shall should must "
    "isn't aren't wasn't don't doesn't didn't can't won't it's i'm we're i've we've"
)
# Each is also listed by its -s form. Verbs that are as often nouns in a heading ("deploy", "test") are left out.
_VERBS = _words(
    "use prefer like love hate dislike want need own run live keep avoid require take go get make eat drink speak "
    "know mean expire lead manage handle write read send ask tell give put add remove delete skip pin follow "
    "enable disable ignore allow include hold come start end prefix squash rotate pay drive teach enjoy approve "
    "maintain happen belong depend contain break fail stay sit bring buy wear play open close listen serve sign "
    "validate explain answer reply show save encrypt mock sort stop check set choose store cause "
    "favour favor push commit merge install"
)
_IRREGULAR_PAST = _words(
    "found chose went got made took left lost broke won sold bought met wrote ran said gave kept sent paid"
)
_ASSERTING = _words(
    "i we you he she they it always never no not only every must down off over before after without instead now "
    "too than first last due per"
)
_QUESTION_WORDS = _words("how what why where which who")
_ENGLISH = _words("the an of for with about how what why where which who is are does did should can we you to and")
_SUBJECTS = _words("i we the our my his her their")
# Words that tie a clause or an item to the one before, so that it is a reason, a step or more of the same fact.
_TIES = _words(
    "because so since therefore otherwise then but unless if when whenever until while which that this these it its "
    "it's they them their he she his her instead not never don't only except first next finally after before once "
    "there why how e.g i.e"
)
_ONE_SUBJECT = _words(
    "how step steps procedure checklist recipe process runbook reasons because why chose decided rejected switched "
    "prefer over by"
)
_COMMON = _AUXILIARIES | _PREPOSITIONS | _SUBJECTS | _words("a an and or by as all use uses")

# Longer titles nearly always say something, even when no verb is recognised.
_LONGEST_TOPIC = 6
# Two clauses are often a fact and its consequence, so they count only when wholly unrelated. Three are a list.
_MANY_FACTS = 3
_SHORTEST_CLAUSE = 3
# Words that share this many first letters are taken for forms of one word.
_STEM = 5
# The start of a body is enough to tell what it is.
_BODY_READ = 4000


def advise(title: str, body: str) -> list[str]:
    """One sentence for each way in which the memory could be better written. It is stored regardless."""
    title = title.strip()
    topic = _states_nothing(title)
    advice = [STATE_THE_FACT] if topic else []
    if _title_is_bundle(title) or _body_is_bundle(title, body[:_BODY_READ], topic):
        advice.append(ONE_FACT)
    return advice


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+(?:['./:+-]\w+)*", text.lower().replace("’", "'"))


def _singular(word: str) -> set[str]:
    return {word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y"}


def _is_topic(word: str) -> bool:
    return not _TOPICS.isdisjoint(_singular(word))


def _is_verb(word: str) -> bool:
    regular_past = word.endswith("ed") and not word.endswith("eed") and len(word) > len("shed")
    return word in _AUXILIARIES or word in _IRREGULAR_PAST or regular_past or not _VERBS.isdisjoint(_singular(word))


def _is_date(word: str) -> bool:
    return word in _TIMES or re.fullmatch(r"[\d./-]+|q[1-4]|\d\d?(?:st|nd|rd|th)", word) is not None


def _states_nothing(title: str) -> bool:
    words = _tokens(title)
    if re.fullmatch(r"\w+(?:[_-]\w+)+(?:\.md)?", title):  # a file name's slug
        words = _tokens(re.sub(r"[_-]|\.md$", " ", title))
    if words[:2] in (["things", "i"], ["things", "we"]) or " ".join(words) in _STOCK_HEADINGS:
        return True
    if len(words) == 1 and words[0] in _TRAITS:
        return False
    if len(words) <= 1:
        # Scripts without spaces, from Thai on, fit a sentence into one "word".
        return all(letter < "\u0e00" for word in words for letter in word) and not re.search(r"\w[:=]\w", title)
    if title.endswith("?"):
        return not re.search(r"[.:;] ", title) and (words[0] in _AUXILIARIES or not _ENGLISH.isdisjoint(words))
    label, *value = re.split(r": | ?= ?| -> | → | [-–—] ", title, maxsplit=1)
    if value:
        named, rest = _tokens(label), _tokens(value[0])
        dated = not _EMPTY_NOUNS.isdisjoint(named)  # "Notes: 4 March" says nothing, and "Review: 4 March" does
        return _is_heading(named) and all(_is_topic(word) or (dated and _is_date(word)) for word in rest)
    if words[0] in _QUESTION_WORDS:
        if any(word in ("do", "does", "should") and after in _SUBJECTS for word, after in pairwise(words[:4])):
            return True
        return len(words) <= _LONGEST_TOPIC and "," not in title and _AUXILIARIES.isdisjoint(words[2:-1])
    return _is_heading(words)


def _is_heading(words: list[str]) -> bool:
    undated = [word for word in words if not _is_date(word)]
    if not undated:
        return True
    if len(undated) > _LONGEST_TOPIC or _has_predicate(undated):
        return False
    if undated[0] in ("about", "regarding", "re", "misc", "miscellaneous"):
        return True
    head = next((undated[:at] for at, word in enumerate(undated) if at and word in _PREPOSITIONS), undated)
    if len(head) < len(undated):
        # "Notes on the deploy" is a heading; "Standup at ten" and "Config in YAML" are facts.
        return _is_topic(head[-1]) and undated[len(head)] in ("about", "regarding", "re", *_links_after(head[-1]))
    # A number that is not a date is a value: "Python 3.12 environment".
    has_value = any(re.fullmatch(r"\d+\.\d+", word) for word in words)
    return _is_topic(head[-1]) and not has_value


def _has_predicate(words: list[str]) -> bool:
    if words[-1] in _EMPTY_NOUNS and len(words) < _SHORTEST_CLAUSE:
        return words[0] in ("no", "take", "keep")
    if any(_is_verb(word) or word in _ASSERTING for word in words):
        return True
    # An unknown verb shows by its place: "Tom chairs the standup", "Sentry tracks bugs".
    if any(word in _DETERMINERS and before not in _PREPOSITIONS for before, word in pairwise(words)):
        return True
    return words[-1] not in _EMPTY_NOUNS and any(
        _has_verb_ending(word) for word in words[1:-1] if word not in _EMPTY_NOUNS
    )


def _has_verb_ending(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is", "'s"))


def _links_after(noun: str) -> tuple[str, ...]:
    if noun in ("notes", "thoughts", "ideas", "things", "stuff", "info", "details", "summary", "overview", "tips"):
        return ("on", "of", "for", "from", "to")
    return (
        ("with",)
        if noun in ("meeting", "call", "chat", "conversation", "discussion", "sync", "issues", "problems")
        else ()
    )


def _stems(words: list[str]) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in words if word not in _COMMON}


def _is_statement(words: list[str]) -> bool:
    """Has a subject of its own, and then a verb."""
    if len(words) < _SHORTEST_CLAUSE or words[0] in _TIES or words[0] in _VERBS or words[0] in _AUXILIARIES:
        return False
    return words[0] in ("i", "we") or any(_is_verb(word) or _has_verb_ending(word) for word in words[1:-1])


def _unrelated(clauses: list[list[str]], seen: set[str]) -> int:
    """How many clauses share no word with those before them, and do not lean on them."""
    count = 0
    for words in clauses:
        stems = _stems(words)
        count += seen.isdisjoint(stems) and _TIES.isdisjoint(words)
        seen = seen | stems
    return count


def _title_is_bundle(title: str) -> bool:
    title = re.sub(r"`[^`]*`|\"[^\"]*\"|\([^()]*\)", "x", title)
    clauses = [_tokens(part) for part in re.split(r"[;,] (?:and )?|\. (?=[A-Z])| and | \+ ", title)]
    if not clauses[0] or clauses[0][0] in _TIES - {"never", "don't"}:
        return False
    if any(words[:1] in (["also"], ["plus"]) and len(words) > _SHORTEST_CLAUSE for words in clauses[1:]):
        return True
    statements = [words for words in clauses if _is_statement(words)]
    orders = [words for words in clauses if words[1:] and words[0] in _VERBS | {"always", "never"}]
    # Orders joined by "and" are the steps of one job.
    is_sequence = clauses[0][0] == "to" or not {"then", "so", "because", "and"}.isdisjoint(_tokens(title))
    separate = sum(_TIES.isdisjoint(words) for words in statements)
    if separate + (0 if is_sequence else len(orders)) >= _MANY_FACTS:
        return True
    sentences = [_tokens(part) for part in re.split(r"; |, and |\. (?=[A-Z])", title)]
    return _unrelated([words for words in sentences if _is_statement(words)], set()) > 1


def _body_is_bundle(title: str, body: str, title_is_topic: bool) -> bool:
    heading = _tokens(title)
    if not body or not _ONE_SUBJECT.isdisjoint(heading) or heading[:1] == ["to"]:
        return False
    body = "".join(body.split("```")[::2])
    if re.search(r"(?im)^\W{0,4}(?:why|how to apply|reasons?|steps|because)\b", body):
        return False
    items = re.findall(r"(?m)^(?:[-*•]|\d\d?[.)]) (.+)", body)
    if not items and title_is_topic:
        items = re.split(r"[.;]\s", body)
    statements = [words for words in map(_tokens, items) if _is_statement(words)]
    # Under a title that states a fact, a list is more likely its reasons, so every item has to stand alone.
    needed = _MANY_FACTS if title_is_topic else max(_MANY_FACTS, len(items))
    return _unrelated(statements, set() if title_is_topic else _stems(heading)) >= needed
