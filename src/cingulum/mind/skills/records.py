"""What the catalogue of skills gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

SkillState = Literal["cold", "active", "benched", "stale", "archived"]
# "self" is drafted by the brain, "agent" written by a model through its tool, and "imported" of no known make.
SkillSource = Literal["built-in", "person", "agent", "self", "claude-code", "openclaw", "hermes", "imported"]
# What an installed skill can be said to be. The others are earned by how a skill was written.
SkillMaker = Literal["claude-code", "openclaw", "hermes", "imported"]


class SkillStep(NamedTuple):
    """What to do, or how to tell that it worked. In a shell `command`, `{{name}}` stands for a parameter."""

    text: str
    command: str = ""


class SkillParameter(NamedTuple):
    """One without a `default` must be given."""

    name: str
    description: str = ""
    default: str | None = None


@dataclass(frozen=True, kw_only=True)
class Skill:
    """`version` is a digest of all its files. A `manual` skill is never offered, nor used while it has a `problem`."""

    id: str
    name: str
    description: str
    source: SkillSource
    state: SkillState
    scope: str
    preconditions: tuple[str, ...]
    steps: tuple[SkillStep, ...]
    check: SkillStep | None
    parameters: tuple[SkillParameter, ...]
    files: tuple[str, ...]
    version: str
    approved: bool
    manual: bool
    confidence: float
    successes: int
    failures: int
    last_used: datetime | None
    changed: datetime | None
    problem: str = ""


@dataclass(frozen=True, kw_only=True)
class SkillRun:
    """`summary` says why it `worked` or not. Unless it was `checked`, all that is known is that no step failed."""

    name: str
    version: str
    worked: bool
    checked: bool
    summary: str
    output: str
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Installed:
    """`refused` gives the reason for each folder, and `redacted` the kinds of the secrets that were taken out."""

    skills: list[Skill] = field(default_factory=list)
    refused: Mapping[str, str] = field(default_factory=dict)
    redacted: list[str] = field(default_factory=list)
    operation: str | None = None
