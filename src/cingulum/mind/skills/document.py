"""SKILL.md: read as loosely as other programs write it, and written as the Agent Skills specification asks."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cingulum.errors import InvalidInput
from cingulum.files import front_matter
from cingulum.mind.skills.records import SkillParameter, SkillSource, SkillStep
from cingulum.store.rows import digest

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

# The limits and fields of the specification.
NAME_CHARACTERS, DESCRIPTION_CHARACTERS, COMPATIBILITY_CHARACTERS = 64, 1024, 500
_TEXT_FIELDS = ("name", "description", "license", "compatibility", "allowed-tools")
# YAML's anchors can make a small text into a vast value.
MOST_VALUES, MOST_CHARACTERS = 5000, 1_000_000

PARAMETER_NAME = "[a-z][a-z0-9_]*"
_PARAMETER = re.compile(rf"`?({PARAMETER_NAME})`?(?:\s*[:–—-]\s*(.*?))??\s*(?:\(default: (`*)(.*)\3\))?", re.DOTALL)
_SHELLS = ("sh", "bash", "shell", "zsh")
_HEADINGS = {
    "preconditions": r"preconditions?|prerequisites?|requirements?|when to (use|load)",
    "parameters": "parameters?|inputs?|arguments?",
    "steps": "steps?|procedure|instructions|workflow|how to use|what to do",
    "check": r"check(?= ?$)|verification|verify|validation|success criteria",
}
_OPENCLAW = ("openclaw", "clawdbot", "clawdis", "moltbot")
_MAKERS: Mapping[SkillSource, Sequence[str]] = {
    "hermes": ("hermes", "required_environment_variables"),
    "openclaw": (*_OPENCLAW, "command-dispatch"),
    "claude-code": ("when_to_use", "argument-hint", "context", "hooks", "paths"),
}


class Document(NamedTuple):
    """`fields` are those of the specification, with all others folded into `metadata`."""

    fields: dict[str, str]
    metadata: dict[str, str]
    body: str
    is_valid: bool

    @property
    def maker(self) -> SkillSource | None:
        return next((maker for maker, keys in _MAKERS.items() if self.metadata.keys() & set(keys)), None)

    @property
    def is_manual(self) -> bool:
        return self.metadata.get("disable-model-invocation", "").lower() in ("true", "yes")


class Parts(NamedTuple):
    preconditions: tuple[str, ...] = ()
    parameters: tuple[SkillParameter, ...] = ()
    steps: tuple[SkillStep, ...] = ()
    check: SkillStep | None = None


def slug(name: str) -> str:
    """The nearest name that the specification allows."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    made = "-".join(re.findall("[a-z0-9]+", plain))[:NAME_CHARACTERS].rstrip("-")
    if not made and not any(map(str.isalnum, name)):
        raise InvalidInput(f"a skill's name needs a letter or a digit; not {name!r}")
    return made or f"skill-{digest(name)[:6].lower()}"


def read(text: str) -> Document:
    front, rule, rest = text.partition("\n---")
    if text.startswith("---") and "\xa0" in front:  # Pasted from a web page. To YAML it is no space.
        return read(front.replace("\xa0", " ") + rule + rest)._replace(is_valid=False)
    try:
        _, given, body = front_matter.split(text)
        is_yaml = True
    except InvalidInput:
        (given, body), is_yaml = front_matter.split_leniently(text), False
        if not given:
            raise
    if not _is_modest(given):
        raise InvalidInput("its front matter expands to too many values")
    nested = given.get("metadata")
    others = {name: value for name, value in given.items() if name not in _TEXT_FIELDS}
    if isinstance(nested, dict):
        others = {name: value for name, value in others.items() if name != "metadata"} | nested
    metadata = {str(name): _flat(value) for name, value in others.items()}
    fields = {
        name: " ".join(map(_flat, value)) if isinstance(value := given[name], list) else _flat(value)
        for name in _TEXT_FIELDS
        if given.get(name)
    }
    said = fields.get("description", "").strip() or metadata.get("when_to_use") or _first_paragraph(body)
    if not said:
        raise InvalidInput("its SKILL.md has no description and no text")
    for name, value, most in (
        ("description", said, DESCRIPTION_CHARACTERS),
        ("compatibility", fields.get("compatibility", ""), COMPATIBILITY_CHARACTERS),
    ):
        if len(value) > most:
            metadata[f"full-{name}"], fields[name] = value, value[: most - 1] + "…"
        elif value and not fields.get(name, "").strip():
            fields[name] = value
    is_valid = is_yaml and text.startswith("---") and given == fields | ({"metadata": metadata} if metadata else {})
    return Document(fields, metadata, body, is_valid)


def written(name: str, document: Document) -> str:
    fields = {"name": name} | {key: value for key, value in document.fields.items() if key != "name"}
    lines = [f"  {_quoted(key)}: {_quoted(value)}\n" for key, value in document.metadata.items()]
    metadata = "".join(["metadata:\n", *lines]) if lines else ""
    return f"---\n{front_matter.dump(fields)}{metadata}---\n{document.body}"


def body_of(name: str, parts: Parts, notes: str) -> str:
    sections = {
        "Preconditions": [f"- {one_line(each)}" for each in parts.preconditions],
        "Parameters": [
            f"- `{each.name}`: {one_line(each.description)}"
            + ("" if each.default is None else f" (default: `{each.default}`)")
            for each in parts.parameters
        ],
        "Steps": [_step(each, f"{number}. ") for number, each in enumerate(parts.steps, 1)],
        "Check": [_step(parts.check, "")] if parts.check else [],
        "Notes": [notes.strip()] if notes.strip() else [],
    }
    blocks = [f"## {heading}\n\n" + "\n".join(lines) for heading, lines in sections.items() if lines]
    return "\n" + "\n\n".join([f"# {name}", *blocks]) + "\n"


def parts_of(document: Document) -> Parts:
    """Only a shell block within a listed step, or under the check, is a command. All others are examples."""
    sections = _sections(document.body)
    needs = [one_line(each) for each in _needs(document)]
    needs += [step.text for step in map(_as_step, _items(sections["preconditions"])) if step.text]
    named = (_PARAMETER.fullmatch(_as_step(each).text) for each in _items(sections["parameters"]))
    checks = [_as_step(each) for each in _items(sections["check"], fences=True)]
    check = SkillStep(
        " ".join(each.text for each in checks if each.text), "\n".join(each.command for each in checks if each.command)
    )
    return Parts(
        tuple(needs),
        tuple(SkillParameter(each[1], each[2] or "", each[4]) for each in named if each),
        tuple(_as_step(item) for node in sections["steps"] if node.type.endswith("_list") for item in node.children),
        check if any(check) else None,
    )


def one_line(text: str) -> str:
    return " ".join(text.split())


def _is_modest(value: Any) -> bool:
    waiting, characters = [value], 0
    for _ in range(MOST_VALUES):
        if not waiting:
            return characters <= MOST_CHARACTERS
        each = waiting.pop()
        characters += len(each) if isinstance(each, str) else 0
        waiting += [*each, *each.values()] if isinstance(each, dict) else each if isinstance(each, list | tuple) else ()
        if len(waiting) > MOST_VALUES:
            break
    return False


def _flat(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, skipkeys=True, default=str)


def _quoted(text: str) -> str:
    return front_matter.dump({"": text})[2:-1]


def _first_paragraph(body: str) -> str:
    return one_line(next((each for each in re.split(r"\n\s*\n|^#.*", body, flags=re.MULTILINE) if each.strip()), ""))


def _needs(document: Document) -> Iterator[str]:
    """What the front matter asks for, in the ways of the three programs."""
    metadata = document.metadata
    yield from filter(None, [metadata.get("when_to_use"), document.fields.get("compatibility")])
    for key in (*_OPENCLAW, "hermes"):
        try:
            requires = json.loads(metadata[key])["requires"]
        except (KeyError, ValueError, TypeError, RecursionError):
            continue
        for each in requires.values() if isinstance(requires, dict) else [requires]:
            if isinstance(each, list) and each:
                yield f"Needs {', '.join(map(_flat, each))}"


def _step(step: SkillStep, marker: str) -> str:
    fence = "`" * max(3, *(len(each) + 1 for each in re.findall("`*", step.command)))
    block = [f"{fence}sh", *step.command.strip().split("\n"), fence] if step.command.strip() else []
    # A text that begins as a heading, a list or a block would change the shape of the document.
    text = re.sub(r"^(?=[#>+*~<-]|```)", r"\\", one_line(step.text))
    return "\n".join([marker + (text or "Run:"), *(" " * len(marker) + line for line in block)])


def _sections(body: str) -> dict[str, list["SyntaxTreeNode"]]:
    """The blocks under the first heading of each meaning, up to the next heading that is no deeper."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    sections: dict[str, list[SyntaxTreeNode]] = {name: [] for name in _HEADINGS}
    current, depth = None, ""
    for node in SyntaxTreeNode(MarkdownIt().disable("inline").parse(body)).children:
        if node.type == "heading" and (current is None or node.tag <= depth):
            title = node.children[0].content.strip("*_: ").lower()
            fitting = (name for name, words in _HEADINGS.items() if re.match(rf"({words})\b", title))
            current = next((name for name in fitting if not sections[name] and node.tag > "h1"), None)
            depth = node.tag
        elif current:
            sections[current].append(node)
    return sections


def _items(nodes: Sequence["SyntaxTreeNode"], *, fences: bool = False) -> Iterator["SyntaxTreeNode"]:
    for node in nodes:
        if node.type.endswith("_list"):
            yield from node.children
        elif node.type == "paragraph" or (fences and node.type == "fence"):
            yield node


def _as_step(item: "SyntaxTreeNode") -> SkillStep:
    nodes = list(item.walk())
    commands = [each.content.strip() for each in nodes if each.type == "fence" and each.info.strip() in _SHELLS]
    text = one_line(" ".join(each.content for each in nodes if each.type == "inline"))
    return SkillStep(text.removeprefix("\\"), "\n".join(commands))
