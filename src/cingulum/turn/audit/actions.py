"""Splits one action, which may be a whole shell script, into the steps that it took."""

import re
from dataclasses import dataclass

from cingulum.turn.audit.commands import Kind, kind_of
from cingulum.turn.audit.lazy import Lazy

# A long action is mostly the text of a file. What it does is at its two ends.
ACTION_END = 1_000
LONGEST_COMMAND = 300

_EDIT = Lazy(
    r"(?:\w+__)?(?:(?:multi|notebook)_?)?(?:edit(?:ed)?|write|wrote|rewrote|created?|modif(?:y|ied)|updated?|changed?"
    r"|deleted?|removed?|patched|replace|str_replace\w*|search_replace|apply[_ ](?:patch|diff))(?:_(?:to_"
    r"|in_)?file)?(?![\w-])"
)
_LOOK = Lazy(r"(?:read|view|search|grep|glob|list|web_?search|codebase_search)(?:_\w+)?(?:[ (:]|$)(?!memor)")
_WRAPPED = Lazy(
    r"^(?:bash|shell|sh|terminal|exec\w*|run_\w+|local_shell)(?: ?\{.{0,200}?\"(?:command|cmd)\": ?(.*)|\((.*)\)$"
    r"|: (.*))"
)
_INNER = Lazy(r"(?:\b(?:ba|z)?sh\W{1,4}-l?c\W{1,2}|\bssh \S+ )(['\"])(.{1,500}?)\1")
_HEREDOC = Lazy(r"(?s)<<-? ?['\"]?([a-z_]{1,20})['\"]?([^\n]{0,200})\n.*?(?:\n\s{0,8}\1(?!\w)|\Z)")
_STRING = Lazy(r"\"(?:[^\"\\]|\\.)*\"|'[^']*'")
_SEPARATOR = Lazy(r"&&|\|\|?|;|\n|(?<=&) (?!>)")
_PREFIX = Lazy(
    r"(?:[($ ]+|\w+=\S* |(?:sudo|time|nohup|env|npx|bunx|uvx|xargs|do|then|exec|xvfb-run"
    r"|bash(?= [a-z]+(?: |$))) (?:-\S+ )*"
    r"|timeout \S+ |ssh \S+ |(?:uv|poetry|pipenv|pdm|coverage) run (?:-\S+ )*|(?:bundle|pnpm|npm) exec "
    r"|python[\d.]* -m "
    r"|python[\d.]* (?=manage\.py)|(?:pnpm|yarn) (?=jest|vitest|eslint|playwright)|[\w.~/-]*/(?=[\w.-]+(?: |$))"
    r"|(?:docker[ -]compose (?:exec|run)|docker exec) (?:-\S+ )*\S+ |kubectl exec .*? -- )*"
)
_REDIRECT = Lazy(r"(?:(?<![<=>2-])>>?|^tee(?: -a)? ) ?([\w.~/$][^\s;]*)")
_PATH = Lazy(r"(?<![\w./~-])[\w./~-]*(?:\w\.[a-z]\w{0,7}|/[\w.-]+|readme|license|changelog|\.gitignore)(?![\w/])")
_PATCHED = Lazy(r"\*\*\* (?:update|add|delete) file: ([^\s\\]+)")
_PATH_ARGUMENT = Lazy(r"path\"?[:=] ?\"([^\"]+)")
_INERT = Lazy(
    r"\.(?:md|mdx|rst|adoc|log|out|bak|tmp|orig|pyc|png|diff|patch)$"
    r"|(?<!cmakelists)(?<!constraints)(?<!requirements)(?<!-dev)\.txt$"
    r"|^/(?:tmp|dev|var/tmp)/[^/]*$|(?:^|/)(?:readme|license|changelog|\.gitignore|__pycache__|\.\w+_cache|htmlcov"
    r"|\.coverage)/?$"
    r"|^(?:\./)?(?:docs?|tmp|dist|build|coverage)(?:/|$)|(?:^|/)(?:scratch|debug|repro|tmp|temp)[\w-]*\.\w+$"
)
_WRITES = Lazy(r"\.write_text\(|writefilesync\(|open\([^()]{1,80}, ?['\"][wa]['\"]")
_FIXES = Lazy(r" (?:--fix|--write|--autocorrect)\b")


@dataclass(frozen=True, slots=True)
class Step:
    kind: Kind
    command: str


def steps_of(action: str) -> list[Step]:
    if len(action) > 2 * ACTION_END:
        action = f"{action[:ACTION_END]}\n{action[-ACTION_END:]}"
    text = action.strip().lower()
    first = text.partition("\n")[0][:LONGEST_COMMAND]
    if _EDIT.re.match(first):
        paths = _PATCHED.re.findall(text) or _PATH_ARGUMENT.re.findall(text) or _PATH.re.findall(first)
        return [_change(paths, first)]
    if _LOOK.re.match(first):
        return [Step("look", first)]
    if wrapped := _WRAPPED.re.match(text):
        inner = next(group for group in wrapped.groups() if group is not None)
        string = _STRING.re.match(inner)
        text = string[0][1:-1].replace("\\n", "\n").replace('\\"', '"') if string else inner
    if shell := _INNER.re.search(text):
        text = f"{text[: shell.start()].lstrip('[' + chr(34))};{shell[2]};{text[shell.end() :]}"
    script = _STRING.re.sub(_blank, _HEREDOC.re.sub(r"\2", text)).replace("\\\n", " ")
    steps = [step for part in _SEPARATOR.re.split(script) for step in _simple(" ".join(part.split())[:LONGEST_COMMAND])]
    if steps and steps[0].kind == "run" and _WRITES(text):
        steps.insert(1, _change(_PATH.re.findall(text)[:1], first))
    return steps


def _blank(string: re.Match[str]) -> str:
    """Keeps a quoted path or word, and hides whatever could be mistaken for syntax."""
    inside = string[0][1:-1]
    return inside if re.fullmatch(r"[\w./:-]+", inside) else "_"


def _change(paths: list[str], command: str) -> Step:
    return Step("tidy" if paths and all(_INERT(path) for path in paths) else "edit", command)


def _simple(part: str) -> list[Step]:
    prefix = _PREFIX.re.match(part)
    command = re.sub(r"^git (?:-c \S+ |--no-pager )+", "git ", part[prefix.end() if prefix else 0 :].rstrip(") "))
    if not command:
        return []
    kind = kind_of(command) or ("run" if prefix and re.search(r"/$|-m $|run $", prefix[0]) else "other")
    if kind in ("run", "other") and command.endswith("&"):
        kind = "start"
    steps = [Step(kind, command)]
    if kind == "edit" and not command.startswith(("patch", "git apply", "git am")):
        paths = [word for word in command.split()[1:] if not word.startswith("-") and word != "_"]
        steps = [_change(paths if command.startswith(("rm", "mv")) else paths[-1:], command)]
    elif kind == "lint" and _FIXES(command):
        steps.insert(0, Step("edit", command))
    # A check that saves its output has changed nothing.
    if kind in ("look", "other") and (
        targets := [path for path in _REDIRECT.re.findall(command) if path != "/dev/null"]
    ):
        steps.append(_change(targets, command))
    return steps
