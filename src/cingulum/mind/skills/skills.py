"""`brain.skills`."""

import builtins
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from os import PathLike
from pathlib import Path

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.cognition.fence import fenced
from cingulum.errors import InvalidInput, NotFound
from cingulum.intake import gate, remember
from cingulum.intake.gate import Who
from cingulum.mind.skills import bundle, document, matching, running, transfer, wording
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.mind.skills.records import Installed, Skill, SkillMaker, SkillParameter, SkillRun, SkillState, SkillStep

RUN_SECONDS = 60.0
# A search is asked for, so it takes far less than an offer does.
LEAST_FOUND = 0.17


class Skills:
    """Procedures that earn their place. A skill is named by its name, or from another scope by its id."""

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._desk = reach.desk

    @property
    def _catalogue(self) -> Catalogue:
        self._reach.require("skills")
        return self._reach.part(Catalogue)

    def list(self, state: SkillState | None = None, *, scope: str | None = None) -> builtins.list[Skill]:
        """By name. Archived skills are listed only when asked for, and the scope "*" is every scope."""
        state = None if state is None else gate.choice(state, SkillState, "state")
        return [each for each in self._seen(scope) if (each.state == state if state else each.state != "archived")]

    def refused(self) -> dict[str, str]:
        """The folders in skills/ that could not be taken in, each with the reason."""
        known = {each.name for each in self._catalogue.all()}
        return {name: reason for name, reason in self._catalogue.keeping.problems.items() if name not in known}

    def search(self, query: str, *, limit: int = 5, scope: str | None = None) -> builtins.list[Skill]:
        """Best first, in every state."""
        if not (query := gate.text(query, "the query").strip()):
            raise InvalidInput("the query is empty")
        skills = self._seen(scope)
        scores = matching.scores(self._reach, skills, query, self._reach.query(query))
        scored = [(score + (query.lower() in each.name), each) for score, each in zip(scores, skills, strict=True)]
        best = sorted(scored, key=lambda each: -each[0])[: gate.count(limit, "limit")]
        return [skill for score, skill in best if score >= LEAST_FOUND]

    def get(self, name: str) -> Skill:
        return self._catalogue.get(name, self._desk.store.scope)

    def read(self, name: str, file: str = bundle.MAIN) -> bytes:
        """One of its files, as it was screened. To look is not to use."""
        files = self._catalogue.files(skill := self.get(name))
        if gate.text(file, "the file") not in files:
            raise NotFound(f"{skill.name} has no file {file!r}; it has {', '.join(files)}")
        return files[file].data

    def load(self, name: str, session: str = "") -> str:
        """Its instructions, for use now. Say afterwards with `report`, and the same `session`, how that went."""
        skill = self._catalogue.loaded(self._usable(name).name, _session(session))
        body = document.read(self.read(skill.name).decode()).body.strip()
        return body.replace("{baseDir}", str(self._catalogue.keeping.disk.root / skill.name))

    def write(
        self,
        name: str,
        description: str,
        *,
        steps: Sequence[SkillStep | str],
        check: SkillStep | str,
        preconditions: Sequence[str] = (),
        parameters: Sequence[SkillParameter | str] = (),
        notes: str = "",
        scope: str = "",
        origin: Who = "agent",
        sources: Sequence[str] = (),
    ) -> Skill:
        """Add a skill, or patch that of the same origin, name and scope. What is new or changed is cold.

        The `origin` becomes its `source`. "person" speaks for the person: do not let an agent choose it.
        It is erased with any of its `sources`: the ids of the sessions, turns or memories that it was drawn from.
        """
        if not isinstance(sources, builtins.list | tuple):
            raise InvalidInput("sources must be a list of ids")
        return self._catalogue.write(
            name,
            description,
            steps=steps,
            check=check,
            preconditions=preconditions,
            parameters=parameters,
            notes=notes,
            scope=scope,
            source="person" if gate.is_person(origin) else "agent",
            sources=[gate.name(each, "a source") for each in sources],
            operation=self._desk.operation("write skill"),
        )

    def report(self, name: str, worked: bool, session: str = "") -> Skill:
        """Count a success or a failure. With a `session`, the same outcome counts once in it.

        An agent must have loaded the skill, in a session other than one that wrote it.
        """
        if not isinstance(worked, bool):
            raise InvalidInput(f"worked must be True or False; not {worked!r}")
        name, session = self._usable(name).name, _session(session)
        # A person's chat is open in their name, but what comes with a session is its model's word.
        if self._desk.actor == "person" and not session:
            return self._catalogue.credit(name, worked)
        return self._catalogue.take_report(name, worked, session)

    def install(self, path: str | PathLike[str], *, source: SkillMaker | None = None, scope: str = "") -> Installed:
        """Copy in the skills of a folder, a SKILL.md or a zip, or a built-in skill by its name."""
        catalogue, operation = self._catalogue, self._desk.operation("install skills")
        place, scope = gate.path(path, "the skill"), remember.scope_to_write(scope)
        source = None if source is None else gate.choice(source, SkillMaker, "source")
        if str(path) in catalogue.built_in and not place.exists():
            skill = catalogue.put(catalogue.built_in[str(path)], str(path), "built-in", "", (), operation)
            return Installed(skills=[skill], operation=operation.id)
        if not (found := bundle.find(place)):
            raise InvalidInput(f"{place} holds no SKILL.md")
        return transfer.install(catalogue, found, source, scope, operation)

    def uninstall(self, name: str) -> str:
        """Its routines are paused. Gives the operation, which `brain.undo` takes back."""
        from cingulum.mind.routines.entries import PAUSED, Routine

        keeping, operation = self._catalogue.keeping, self._desk.operation("uninstall skill")
        with keeping.current():
            keeping.remove(card := self._catalogue.card(self.get(name).name), operation)
        with self._reach.ledger(Routine).writing(operation) as page:
            for routine in page.find():
                if routine.is_live and routine.skill == card.key:
                    page.put(replace(routine, state=PAUSED))
        return operation.id

    def export(self, name: str, folder: str | PathLike[str]) -> Path:
        """Write it as a new folder within `folder`."""
        return transfer.export(self._catalogue, self.get(name), gate.path(folder, "the folder"))

    def versions(self, name: str) -> dict[str, datetime]:
        """Its snapshots, newest first, each with its time."""
        id, catalogue = self.get(name).id, self._catalogue
        history = catalogue.cards.get(id).history[::-1] if id else ()
        return {version: at for version, at in history if catalogue.keeping.disk.has(id, version)}

    def restore(self, name: str, version: str | None = None) -> Skill:
        """Go back to a version, named by its first characters.

        By default it is the one before, or, if an edit was refused, the last that passed.
        """
        keeping = self._catalogue.keeping
        with keeping.current():
            skill, kept = self.get(name), builtins.list(self.versions(name))
            wanted = kept[0 if skill.problem else 1 :][:1]
            if version is not None:
                wanted = [each for each in kept if each.startswith(gate.text(version, "the version"))]
            if len(wanted) != 1:
                raise NotFound(f"{skill.name} has no {'earlier' if version is None else 'such'} version")
            given = bundle.passed(keeping.disk.snapshot(skill.id, wanted[0]))
            keeping.store(self._catalogue.card(name), given, self._desk.operation("restore skill"))
        return self.get(name)

    def approve(self, name: str, version: str | None = None) -> Skill:
        """Let the brain run its commands, for as long as none of its files changes. Only a person may call for this.

        With the `version` that they read, it fails if the skill has changed since.
        """
        catalogue = self._catalogue
        with catalogue.keeping.current():
            card = catalogue.card(self._sound(name).name)
            if version is not None and version != card.version:
                raise InvalidInput(f"{card.key} is no longer at that version; read it again")
            catalogue.cards.put(replace(card, approved_version=card.version), self._desk.operation("approve skill"))
        return self.get(name)

    def run(
        self,
        name: str,
        parameters: Mapping[str, str] | None = None,
        *,
        folder: str | PathLike[str] | None = None,
        seconds: float = RUN_SECONDS,
    ) -> SkillRun:
        """Run its commands in `folder`, by default the current one, and count the outcome."""
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
            raise InvalidInput(f"seconds must be a number above 0; not {seconds!r}")
        if self._desk.served:
            raise InvalidInput("a server runs no commands for its owners; load the skill and follow it")
        skill = self._usable(name)
        if not skill.approved:
            raise InvalidInput(
                f"this version is not approved to run; a person can `cingulum skills approve {skill.name}`"
            )
        if skill.state == "benched":
            raise InvalidInput(f"{skill.name} is benched, having failed too often; mend it, or try its steps by hand")
        files = self._catalogue.files(skill)
        # What runs is read from the approved files themselves.
        skill = replace(skill, **document.parts_of(document.read(files[bundle.MAIN].data.decode()))._asdict())
        if not any(each.command for each in skill.steps):
            raise InvalidInput(f"{skill.name} has no commands in its steps; load it and follow them")
        place = Path.cwd() if folder is None else gate.path(folder, "the folder")
        run = running.run(skill, files, running.values(skill, parameters), place, seconds)
        if any((each.id, each.version) == (skill.id, skill.version) for each in self._catalogue.all()):
            if run.checked or not run.worked:
                self._catalogue.credit(skill.id, run.worked)
            else:
                self._catalogue.touch(skill.id)
        return run

    def curriculum(self, *, scope: str | None = None) -> builtins.list[str]:
        """What to practise next: cold skills near promotion, shaky ones, and failures that no skill gets round."""
        from cingulum.mind.skills.learning import Learning

        self._reach.require("skills")
        scope = self._desk.store.scope if scope is None else scopes.checked(scope, reading=True)
        return self._reach.part(Learning).curriculum(scope)

    def for_prompt(self) -> str:
        """The names and one-line descriptions of the best active skills, fenced as data, for a system prompt."""
        if not self._reach.is_on("skills"):
            return ""
        active = [each for each in self._catalogue.all(self._desk.store.scope) if each.state == "active"]
        lines = wording.for_prompt([each for each in active if not (each.manual or each.problem)])
        return lines and fenced(lines)

    def _seen(self, scope: str | None) -> builtins.list[Skill]:
        scope = self._desk.store.scope if scope is None else scopes.checked(scope, reading=True)
        return sorted([*self._catalogue.all(scope), *self._catalogue.unused_built_ins()], key=lambda each: each.name)

    def _usable(self, name: str) -> Skill:
        """Not even its id lets a skill be used outside its scope."""
        return self._sound(self.get(name).name)

    def _sound(self, name: str) -> Skill:
        if (skill := self.get(name)).problem:
            raise InvalidInput(f"{skill.name} is withheld, since its last edit was refused: {skill.problem}")
        return skill


def _session(given: str) -> str:
    return gate.text(given, "the session") and gate.name(given, "the session")
