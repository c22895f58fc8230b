"""Read a shell command, or "edit PATH" and the new text, as deeds."""

import re
from collections import Counter

from cingulum.cognition.english import FUNCTION_WORDS
from cingulum.faculties.control.concepts import concepts, named
from cingulum.faculties.control.deed import Deed
from cingulum.faculties.control.glosses import gloss

# This runs before every tool call, so it reads only the start of a huge action, and of a minified line.
MOST_CHARACTERS = 12_000
LONGEST_LINE = 400
# Words further apart than a short function are not one deed.
LINES_A_DEED = 8
# A sentence encoder blurs anything much longer.
CUE_WORDS = 48

_EDIT = re.compile(r"edit ([^\n]+)(?:\n|$)")
_PIPELINE = re.compile(r"""(?:"[^"]*"|'[^']*'|(?<!\|)\|(?!\|)|(?<!&)&(?!&)|[^;&|\n])+""")
_STAGE = re.compile(r"""(?:"[^"]*"|'[^']*'|[^|])+""")
_PREFIX = re.compile(r"^(?:[\s($]+|\w+=\S*\s+|(?:sudo|time|xargs|watch|do|then)\s+)*")
_LOOKS = re.compile(
    r"""(?:cat|less|head|tail|ls|tree|[ef]?grep|rg|ag|find|fd|wc|stat|file|du|df|ps|which|man|echo|printf|pwd|cd|diff
        |sort|uniq|cut|awk|sed|jq|lsof|env$|printenv|journalctl|pgrep|test|true)(?:\s|$)
    |git\s+(?:-C\s+\S+\s+)?(?:log|show|diff|status|blame|grep|fetch|reflog|ls-\w+|rev-parse|branch(?:\s+-[avr]+)?\s*$)
    |(?:[\w./-]+\s+(?:-\S+\s+(?:\S+\s+)?)?){1,3}?
        (?:get|list|ls|describe[\w-]*|logs|show\w*|status|plan|view|info|inspect|history|outdated|ps|diff|why)(?:\s|$)
    |.*\s--(?:help|version|dry-?run|list|plan|check)\b
    |.*\s-[ce]\s+["'](?i:select|explain|show|\\d)""",
    re.VERBOSE,
)
_WRITES = re.compile(r"(?<![\d&=-])>>?\s*(?!/dev/null|&)\S|\s-(?:delete|exec)\b|^sed\b.*\s-i")
_SWITCH = re.compile(r"git (?:checkout|switch) (?:-[bc] )?([\w/.-]+)")
_ON_CURRENT_BRANCH = re.compile(r"git (?:commit|rebase|merge|reset|push(?: -\S+)*$)")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_MESSAGE = re.compile(r"""\s(?:-a?m|--message|--title|--body)[ =]*(?:"[^"]*"|'[^']*')""")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|-- |/\*|\* )(?!\s*(?:noqa|type:|eslint|@ts-|nosec|pylint|TODO|include|\[)).*")
_PROSE_FILE = re.compile(r"\.(?:md|rst|adoc)$", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_KEYWORDS = FUNCTION_WORDS | {"def", "return", "import", "const", "let", "var", "function", "class", "none", "else"}


def deeds_of_action(action: str) -> list[Deed]:
    action = action[:MOST_CHARACTERS]
    if edit := _EDIT.match(action):
        return deeds_of_edit(edit[1], action[edit.end() :])
    return deeds_of_command(action)


def deeds_of_command(command: str) -> list[Deed]:
    command = _MESSAGE.sub(" -m", command.replace("\\\n", " "))
    setting = concepts(command)
    deeds, branch = [], ""
    for pipeline in _PIPELINE.findall(command):
        if text := _COMMENT.sub("", pipeline[:LONGEST_LINE].replace(" -- ", " ")).strip():
            looks = all(map(_only_looks, _STAGE.findall(text)))
            meant = text if looks else f"{text} {gloss(text, is_command=True)}"
            if switch := _SWITCH.match(text):
                branch = switch[1]
            elif _ON_CURRENT_BRANCH.match(text):
                meant += f" {branch}"
            deeds.append(Deed(pipeline.strip(), "command", concepts(meant), setting, looks))
    return deeds


def deeds_of_edit(path: str, text: str) -> list[Deed]:
    """A comment or a document may name a thing without doing it, so neither is read."""
    place = concepts(f"{path} {gloss(path, is_command=False)}") | named("edit hand manually") if path else set()
    lines = [] if _PROSE_FILE.search(path) else _code_lines(text)
    blocks = ["\n".join(lines[start : start + LINES_A_DEED]) for start in range(0, len(lines), LINES_A_DEED)]
    found = [place | concepts(f"{block} {gloss(block, is_command=False)}") for block in blocks]
    setting = place.union(*found)
    deeds = [Deed(block, "edit", each, setting) for block, each in zip(blocks, found, strict=True)]
    return [Deed(f"edit {path}", "edit", place, setting), *deeds] if path else deeds


def cue(action: str) -> str:
    """The action as plain words, to search memories with."""
    action = action[:MOST_CHARACTERS]
    if edit := _EDIT.match(action):
        code = "\n".join(_code_lines(action[edit.end() :]))
        # Only the end of a path says what the file is for.
        place = " ".join(re.split(r"[/\\]", edit[1])[-3:])
        words = _words(f"edit {place} {gloss(code, is_command=False)}") + _telling(_words(code))
    else:
        command = _MESSAGE.sub("", action)[:LONGEST_LINE]
        words = _words(command)[: CUE_WORDS * 2 // 3] + _words(gloss(command, is_command=True))
    return " ".join(list(dict.fromkeys(words))[:CUE_WORDS])


def _only_looks(stage: str) -> bool:
    stage = _PREFIX.sub("", stage, count=1).strip()
    return bool(_LOOKS.match(stage)) and not _WRITES.search(_QUOTED.sub("q", stage))


def _code_lines(text: str) -> list[str]:
    return [code for line in text.splitlines() if (code := _COMMENT.sub("", line[:LONGEST_LINE]).rstrip())]


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _telling(words: list[str]) -> list[str]:
    """An edit is about the names that it repeats."""
    counts = Counter(word for word in words if len(word) > 2 and word.isalpha() and word not in _KEYWORDS)
    return list(counts) if len(counts) < CUE_WORDS else [word for word, _ in counts.most_common(CUE_WORDS)]
