"""A brain on a server. Its methods and subjects come from the table of calls."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from cingulum import reports, settings
from cingulum.api.calls import CALLS, LOCAL_ONLY
from cingulum.api.codec import shape
from cingulum.brain import Brain, Location
from cingulum.cognition import scopes
from cingulum.errors import Forbidden
from cingulum.intake import gate, projects
from cingulum.intake.language import Models
from cingulum.records import Hit
from cingulum.remote import logins
from cingulum.remote.caller import Caller
from cingulum.store.store import LOCAL_OWNER

_SUBJECTS = {name.partition(".")[0] for name in (*CALLS, *LOCAL_ONLY) if "." in name}


class Subject:
    """`brain.goals` and the like."""

    def __init__(self, caller: Caller, name: str) -> None:
        self._caller, self._prefix = caller, f"{name}."

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _member(self._caller, self._prefix + name)

    def __dir__(self) -> list[str]:
        return [name.removeprefix(self._prefix) for name in (*CALLS, *LOCAL_ONLY) if name.startswith(self._prefix)]


class RemoteBrain(Brain):
    """`path`, `settings`, `clock` and `models` are this machine's. Everything else is asked of the server."""

    def __init__(self, caller: Caller, chosen: settings.Settings, clock: Callable[[], datetime]) -> None:
        self._caller = caller
        self.address = caller.line.address
        self.path = Path(self.address.folder)
        self.settings = chosen
        self.clock = clock

    @property
    def scope(self) -> str:
        return self._caller.scope

    @cached_property
    def models(self) -> Models:  # type: ignore[override]
        return Models(self.settings.model, logins.make_folder(self.address), LOCAL_OWNER, self.clock)

    def scope_of(self, folder: Location) -> str:
        project = projects.identify(str(gate.path(folder, "the project")))
        return self._caller.scope_of(project) if project else scopes.GLOBAL

    def status(self) -> reports.Status:
        status: reports.Status = self._caller.call("status", {})
        return replace(status, path=str(self.address))

    def close(self) -> None:
        if "models" in vars(self):
            self.models._close()
        self._caller.line.close()

    def _note_found(self, session: str, hits: Sequence[Hit]) -> None:
        """The server notes only what it perceived."""

    def __repr__(self) -> str:
        return f"<Brain at {self.address}>"


def _member(caller: Caller, name: str) -> Any:
    if name in _SUBJECTS:
        return Subject(caller, name)
    if name in LOCAL_ONLY:
        return _refused(name)
    if name not in CALLS:
        raise AttributeError(f"a brain on a server has no {name}")
    wanted = shape(name)
    if wanted.is_property:
        return caller.call(name, {})

    def method(*arguments: Any, **options: Any) -> Any:
        given = wanted.named(*arguments, **options)
        if not (wanted.call.upload or wanted.call.download):
            return caller.call(name, given)
        from cingulum.remote import transfers

        return transfers.BY_CALL[name](caller, given)

    method.__name__, method.__doc__ = name.rpartition(".")[2], wanted.doc
    vars(method)["__signature__"] = wanted.signature
    return method


def _refused(name: str) -> Callable[..., NoReturn]:
    def method(*_: object, **__: object) -> NoReturn:
        raise Forbidden(f"{name} needs a local brain: {LOCAL_ONLY[name]}")

    return method


def _asked(name: str) -> property:
    return property(lambda brain: _member(brain._caller, name))


for _name in {each.partition(".")[0] for each in (*CALLS, *LOCAL_ONLY)} - vars(RemoteBrain).keys():
    if hasattr(Brain, _name) or _name not in CALLS:
        setattr(RemoteBrain, _name, _asked(_name))
