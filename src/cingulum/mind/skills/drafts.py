"""Checks what a caller gives to write a skill from, and makes its SKILL.md."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

from cingulum.errors import InvalidInput
from cingulum.intake import gate
from cingulum.mind.skills import document
from cingulum.mind.skills.records import SkillParameter, SkillStep

T = TypeVar("T", SkillStep, SkillParameter)


def name(given: object) -> str:
    return document.slug(gate.name(given, "a skill's name"))


def text(
    name: str,
    description: str,
    preconditions: Sequence[str],
    parameters: Sequence[SkillParameter | str],
    steps: Sequence[SkillStep | str],
    check: SkillStep | str,
    notes: str,
) -> str:
    said = document.one_line(gate.text(description, "the description"))
    if not 0 < len(said) <= document.DESCRIPTION_CHARACTERS:
        raise InvalidInput(f"a description has 1 to {document.DESCRIPTION_CHARACTERS} characters: say what, and when")
    parts = document.Parts(
        tuple(gate.text(each, "a precondition") for each in _listed(preconditions, "preconditions")),
        tuple(_made(SkillParameter, each, "a parameter") for each in _listed(parameters, "parameters")),
        tuple(_made(SkillStep, each, "a step") for each in _listed(steps, "steps")),
        _made(SkillStep, check, "the check"),
    )
    if not parts.steps:
        raise InvalidInput("a skill needs at least one step")
    for each in parts.parameters:
        if not re.fullmatch(document.PARAMETER_NAME, each.name):
            raise InvalidInput(f"a parameter's name has small letters, digits and _; not {each.name!r}")
        if each.default and (each.default != document.one_line(each.default) or "`" in each.default):
            raise InvalidInput(f"the default of {each.name} must be one plain line")
    body = document.body_of(name, parts, gate.text(notes, "the notes"))
    return document.written(name, document.Document({"description": said}, {}, body, is_valid=True))


def _listed(values: Any, what: str) -> Sequence[Any]:
    if not isinstance(values, list | tuple) or isinstance(values, SkillStep | SkillParameter):
        raise InvalidInput(f"{what} must be a list")
    return values


def _made(kind: type[T], given: Any, what: str) -> T:
    values = given if isinstance(given, list | tuple) else [given]
    if not 0 < len(values) <= len(kind._fields):
        raise InvalidInput(f"{what} is a text, or a tuple of {', '.join(kind._fields)}")
    fields: list[Any] = [None if each is None and at == 2 else gate.text(each, what) for at, each in enumerate(values)]
    if not any(each and each.strip() for each in fields):
        raise InvalidInput(f"{what} is empty")
    return kind(*fields)
