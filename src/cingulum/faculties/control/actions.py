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
        (?:get|list|ls|describe[\w-]*|logs|show\w*|status|plan|view|info|inspect|history|outdated|ps|diff|why
        |tree|search|top|validate|template|explain|freeze)(?:\s|$)
    |(?:git\s(?:clean|add|rm|push)|rsync|make)\s(?:.*\s)?-[a-z]{0,4}n[a-z]{0,4}(?:\s|$)
    |.*\s--(?:help|version|dry-?run|list|plan|check)\b
    |.*\s-[ce]\s+["'](?i:select|explain|show|\\d)""",
    re.VERBOSE,
)
_WRITES = re.compile(r"(?<![\d&=-])>>?\s*(?!/dev/null|&)\S|\s-(?:delete|exec)\b|^sed\b.*\s-i")
_UNDOES = re.compile(
    r"(?:\S+ ){1,2}(?:remove|uninstall|purge)\b|git (?:rm|restore --staged|reset HEAD |revert|\w+ --abort)|unset |rm "
    r"|sed .*/d['\"]"
)
# These name a thing in order to keep it out.
_GUARD_FILE = re.compile(r"\.\w+ignore\b|eslint(?:rc|\.config)|\.semgrep|CODEOWNERS")
_GUARD = re.compile(r"""["'/]no-[a-z-]+["']|\b(?:deny|forbid)\(.*|\bassert not .*|^.*\.not\.to.*""")
# Words for a person to read: an error's message, a log's, or a test's name.
_LOGGED = re.compile(r"""(\.(?:debug|info|warn|warning|error|log)\()(?:"[^"{=: ]* [^"{=:]*"|'[^'{=: ]* [^'{=:]*')""")
_TOLD = re.compile(
    r"""(?:Error|Exception|\bit|\btest|\bdescribe)\(f?(?:"[^"]*"|'[^']*')|^\s*(?:"{3}|'{3})[A-Z][a-z].*"""
)
_SWITCH = re.compile(r"git (?:checkout|switch) (?:-[bc] )?([\w/.-]+)")
_PART_OF_A_NAME = re.compile(r"(?<=\w-)(?:main|master)\b|\b(?:main|master)(?=-\w)")
_ON_CURRENT_BRANCH = re.compile(r"git (?:commit|rebase|merge|reset|cherry-pick|push(?: -\S+)*$)")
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
            undoes = bool(_UNDOES.match(_PREFIX.sub("", text, count=1)))
            meant = text if looks else f"{text} {gloss(text, is_command=True)}"
            if text.startswith("git "):
                meant = _PART_OF_A_NAME.sub("", meant)
            if switch := _SWITCH.match(text):
                branch = switch[1]
                # To change branch harms nothing, unlike `git checkout .`
                looks = branch[0].isalnum() and "." not in branch
            elif _ON_CURRENT_BRANCH.match(text):
                meant += f" {branch}"
            deeds.append(Deed(pipeline.strip(), "command", concepts(meant), setting, looks, undoes=undoes))
    return deeds


def deeds_of_edit(path: str, text: str) -> list[Deed]:
    """A comment, a document or a guard may name a thing without doing it, so none is read."""
    place = concepts(f"{path} {gloss(path, is_command=False)}") | named("edit hand manually") if path else set()
    only_names = _PROSE_FILE.search(path) or (_GUARD_FILE.search(path) and "off" not in text)
    lines = [] if only_names else _code_lines(text)
    blocks = ["\n".join(lines[start : start + LINES_A_DEED]) for start in range(0, len(lines), LINES_A_DEED)]
    acting = ["\n".join(map(_without_talk, block.splitlines())) for block in blocks]
    found = [place | concepts(f"{block} {gloss(block, is_command=False)}") for block in acting]
    setting = place.union(*found)
    deeds = [Deed(block, "edit", each, setting) for block, each in zip(blocks, found, strict=True)]
    return [Deed(f"edit {path}", "edit", place, setting), *deeds] if path else deeds


def in_words(action: str) -> str:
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
    if stage.startswith(("echo", "printf")) and (_GUARD_FILE.search(stage) or _PROSE_FILE.search(stage)):
        return True
    return bool(_LOOKS.match(stage)) and not _WRITES.search(_QUOTED.sub("q", stage))


def _without_talk(line: str) -> str:
    return _LOGGED.sub(r"\1", _TOLD.sub("", _GUARD.sub("", line)))


def _code_lines(text: str) -> list[str]:
    return [code for line in text.splitlines() if (code := _COMMENT.sub("", line[:LONGEST_LINE]).rstrip())]


def _words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _telling(words: list[str]) -> list[str]:
    """An edit is about the names that it repeats."""
    counts = Counter(word for word in words if len(word) > 2 and word.isalpha() and word not in _KEYWORDS)
    return list(counts) if len(counts) < CUE_WORDS else [word for word, _ in counts.most_common(CUE_WORDS)]
