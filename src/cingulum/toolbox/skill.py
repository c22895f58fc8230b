"""The `skill` tool. It can run what a person has approved, and cannot approve."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field

from cingulum.brain import Brain
from cingulum.cognition.fence import fenced
from cingulum.errors import InvalidInput
from cingulum.toolbox.pages import PAGE_CHARACTERS

Action = Literal["search", "load", "worked", "failed", "write", "run", "practise"]
_TEXT = "search: the task. load: a file, if not SKILL.md. write: a SKILL.md, as the skill write-a-skill shows"


def tool(brain: Brain, session: Callable[[], str]) -> Callable[..., str]:
    def skill(
        action: Action,
        name: str = "",
        text: Annotated[str, Field(description=_TEXT)] = "",
        parameters: dict[str, str] | None = None,
    ) -> str:
        """Find, load or write a reusable procedure. After loading and following one, say if it worked or failed."""
        from cingulum.mind.skills import document, wording

        skills = brain.skills
        if action == "search":
            return fenced(wording.listed(skills.search(text or name) if text or name else skills.list()[:30]))
        if action == "practise":
            return fenced("\n".join(skills.curriculum()) or "Nothing needs practice.")
        if not name:
            raise InvalidInput(f"{action} needs the skill's name")
        if action == "load":
            is_main = text in ("", "SKILL.md")
            body = skills.load(name, session()) if is_main else skills.read(name, text).decode(errors="replace")
            more = " … The rest is in its folder." if len(body) > PAGE_CHARACTERS else ""
            return fenced(f"{wording.details(skills.get(name))}\n\n{body[:PAGE_CHARACTERS]}{more}")
        if action == "run":
            return fenced(wording.ran(skills.run(name, parameters)))
        if action != "write":
            return fenced(wording.line(skills.report(name, action == "worked", session())))
        read = document.read(text)
        parts = document.parts_of(read)
        if not (parts.steps and parts.check):
            raise InvalidInput("the text needs a list under `## Steps`, and a `## Check`")
        written = skills.write(
            name,
            read.fields["description"],
            notes=read.body.partition("\n## Notes\n")[2],
            scope=brain.scope,
            sources=[session()],
            **parts._asdict(),
        )
        return fenced(wording.line(written))

    return skill
