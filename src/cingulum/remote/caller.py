"""Makes any call of the table on a server, in the caller's scope."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import IO, Any

from pydantic import ValidationError

from cingulum.api import wire
from cingulum.api.codec import shape
from cingulum.cognition import scopes
from cingulum.errors import Forbidden, StorageError
from cingulum.intake.projects import Project
from cingulum.remote.line import Line
from cingulum.reports import Extracted

# Besides uploads and downloads, the calls that may wait on a language model or go through the whole brain.
_LONG = frozenset(
    {"research", "sleep", "reindex", "erase", "ideas", "models.check", "extraction.run", "extraction.tell"}
)


class Caller:
    """Without a `scope` it works in that of the `project`, which the server is asked for when it is first needed."""

    def __init__(self, line: Line, scope: str | None, project: Project | None) -> None:
        self.line = line
        self._scope, self._project = scope, project
        self._named: dict[Project, str] = {}

    @property
    def scope(self) -> str:
        if self._scope is None:
            project = self._project
            self._scope = self.scope_of(project, create=project.is_repository) if project else scopes.GLOBAL
        return self._scope

    def scope_of(self, project: Project, *, create: bool = True) -> str:
        """A reader cannot name a new project, and sees from it only what is global."""
        if project not in self._named:
            given = {"name": project.name, "aliases": project.aliases}
            try:
                scope: str = self.call("project_scope", {**given, "create": create}, scope=scopes.GLOBAL)
            except Forbidden:
                scope = self.call("project_scope", given, scope=scopes.GLOBAL)
            if not scope:
                return scopes.GLOBAL
            self._named[project] = scope
        return self._named[project]

    def call(self, name: str, given: Mapping[str, Any], *, scope: str | None = None) -> Any:
        body, scope = shape(name).write_arguments(given), self.scope if scope is None else scope
        answer = self._answer(name, self.line.send(name, body, scope=scope, is_long=name in _LONG).content)
        if isinstance(answer, Extracted):
            return replace(answer, failures=[f"On the server: {each}" for each in answer.failures])
        return answer

    def upload(self, name: str, given: Mapping[str, Any], file: IO[bytes]) -> Any:
        plain = json.loads(shape(name).write_arguments(given)).items()
        query = {key: each if isinstance(each, str) else json.dumps(each) for key, each in plain if each is not None}
        return self._answer(name, self.line.send(name, file, scope=self.scope, query=query, is_long=True).content)

    def download(self, name: str, given: Mapping[str, Any], into: IO[bytes]) -> Any:
        body = shape(name).write_arguments(given)
        response = self.line.send(name, body, scope=self.scope, is_long=True, into=into)
        return self._answer(name, response.headers.get(wire.ANSWER, "").encode())

    def _answer(self, name: str, body: bytes) -> Any:
        try:
            return shape(name).read_answer(body)
        except (ValidationError, IndexError):
            server = self.line.address.server
            raise StorageError(f"{server} did not answer {name} as a Cingulum server of this version does") from None
