"""The one table of what a server offers. Routes, validation, the OpenAPI document and the client all come from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

Role = Literal["reader", "agent", "person", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True)
class Call:
    """`name` is its path from the brain, and `role` the least that may call it. Only a reader's calls write nothing.

    `more` gives the role that particular arguments need. `origin` is the argument that says who is speaking.
    `local` arguments, which are paths and callbacks, are not taken. An `upload` is the argument that the body stands
    for, and a `download` the folder that comes back as a zip. `function`, as "module:name", takes the brain first, and
    is for a call that the brain has no method for.
    """

    name: str
    role: Role
    more: Callable[[Mapping[str, Any]], Role] | None = None
    origin: str = ""
    local: tuple[str, ...] = ()
    upload: str = ""
    download: str = ""
    function: str = ""

    @property
    def writes(self) -> bool:
        return self.role != "reader" and not self.download


def _each(role: Role, names: str, subject: str = "") -> list[Call]:
    return [Call(f"{subject}.{name}" if subject else name, role) for name in names.split()]


def _subject(subject: str, **by_role: str) -> list[Call]:
    return [call for role in ROLES for call in _each(role, by_role.get(role, ""), subject)]


def _if(argument: str, role: Role) -> Callable[[Mapping[str, Any]], Role]:
    return lambda given: role if given.get(argument) else "reader"


_TABLE = [
    *_each("reader", "recall brief episode get gone history read profile memories sessions status parts"),
    *_each("reader", "tone live_session mood analogies insight changes"),
    *_each("agent", "edit link record forget undo feedback calibrate perceive warn audit conclude ideas beat"),
    Call("remember", "agent", origin="origin"),
    Call("research", "reader", _if("use_model", "agent"), local=("on",)),
    Call("sleep", "agent", lambda given: "person" if given.get("force") or given.get("now") else "agent"),
    Call("reindex", "agent", lambda given: "agent" if given.get("missing_only") else "admin", local=("progress",)),
    Call("erase", "person"),
    Call(
        "project_scope",
        "reader",
        _if("create", "agent"),
        function="cingulum.api.projects:scope",
    ),
    Call("see", "agent", upload="image"),
    Call("import_from", "agent", _if("trust", "person"), upload="path", local=("progress",)),
    Call("export", "person", download="folder"),
    *_subject("review", reader="queue", person="verify pin unpin correct reject merge settle"),
    *_subject("working", reader="slots", agent="hold release"),
    *_subject("entities", reader="find", person="merge split"),
    *_subject("capture", reader="allows excluded", agent="exclude", person="include"),
    *_subject("core", reader="documents identity pinned text", person="write"),
    *_subject("files", reader="problems"),
    *_subject("models", reader="spent", admin="check"),
    *_subject("extraction", reader="is_due problems waiting require_model"),
    *_subject("extraction", agent="after_reply offer request retry", person="tell"),
    Call("extraction.run", "agent", local=("progress",)),
    *_subject("user", reader="traits bearing_on", agent="drop"),
    *_subject("gaps", reader="list", agent="search dismiss"),
    *_subject("drives", agent="needs"),
    *_subject("world", reader="predict compare chain"),
    *_subject("goals", reader="get list", agent="resume"),
    *(Call(f"goals.{name}", "agent", origin="origin") for name in ("add", "change", "progress")),
    *(Call(f"goals.{name}", "agent", origin="origin") for name in ("finish", "abandon", "suspend")),
    *_subject("intentions", reader="get list"),
    *(Call(f"intentions.{name}", "agent", origin="origin") for name in ("add", "snooze", "done", "cancel")),
    *_subject("routines", reader="get list last_result obstacle", agent="suggest"),
    *_subject("routines", person="decline pause resume remove"),
    *(Call(f"routines.{name}", "person", local=("folder",)) for name in ("schedule", "accept")),
    *_subject("skills", reader="list search get read versions refused curriculum for_prompt", agent="load report"),
    *_subject("skills", person="approve restore uninstall"),
    Call("skills.write", "agent", origin="origin"),
    Call("skills.install", "person", upload="path"),
    Call("skills.export", "reader", download="folder"),
]
CALLS = {call.name: call for call in _TABLE}

# The class of each subject. They are named here so that only those in use are imported.
SUBJECTS = {
    "": "cingulum.brain:Brain",
    "review": "cingulum.intake.review:Review",
    "working": "cingulum.intake.working:Working",
    "entities": "cingulum.intake.entities:Entities",
    "capture": "cingulum.intake.capture:Capture",
    "core": "cingulum.files.core:Core",
    "files": "cingulum.files.live:Files",
    "models": "cingulum.intake.language:Models",
    "extraction": "cingulum.extraction.extractor:Extractor",
    "user": "cingulum.mind.user_model.user:User",
    "gaps": "cingulum.mind.curiosity.gaps:Gaps",
    "drives": "cingulum.mind.drives.drives:Drives",
    "world": "cingulum.mind.world_model.world:World",
    "goals": "cingulum.mind.goals.goals:Goals",
    "intentions": "cingulum.mind.intentions.subject:Intentions",
    "routines": "cingulum.mind.routines.subject:Routines",
    "skills": "cingulum.mind.skills.skills:Skills",
    "sources": "cingulum.sources.subject:Sources",
}
# The answers that the brain names only in quotes.
QUOTED = {
    "Mood": "cingulum.mind.mood.feelings:Mood",
    "Seen": "cingulum.mind.perception.seeing:Seen",
    "Ideas": "cingulum.mind.creativity.ideas:Ideas",
    "Analogies": "cingulum.mind.analogy.analogies:Analogies",
    "Insight": "cingulum.mind.insight.meeting:Insight",
}

_FOLDER = "it works on the files of the brain's folder, which only the server's machine has"
# Every other public call, and why a server does not offer it.
LOCAL_ONLY = {
    "scope": "a caller names its own scope",
    "scope_of": "it reads a folder of the caller's machine",
    "backup": "a server is backed up on its own machine; `export` gives you what it holds of yours",
    "skills.run": "a server runs no commands; load the skill and follow its steps",
    **dict.fromkeys(
        [f"sources.{name}" for name in ("add", "list", "get", "pull", "pause", "resume", "remove")],
        "a source names the server's files, network and environment",
    ),
    **dict.fromkeys(["files.path", "files.sync", "files.trust", "files.restore", "files.forget_missing"], _FOLDER),
    "close": "a server keeps its brains open",
}


def outranks(role: Role, other: Role) -> bool:
    return ROLES.index(role) > ROLES.index(other)
