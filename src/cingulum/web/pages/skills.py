"""The skills, and all of one skill's files."""

from cingulum.cognition.scopes import EVERY
from cingulum.inside.skills import SkillReader
from cingulum.inside.undoable import Undoable
from cingulum.web.routes import Action, Page
from cingulum.web.visit import Answer, Visit

STATES = ("active", "cold", "stale", "benched", "archived")


def listing(visit: Visit) -> Answer:
    if "skills" in visit.brain.settings.off:
        return visit.render("skills.html", skills=None, refused={})
    skills = visit.brain.skills
    found = [*skills.list(scope=EVERY), *skills.list("archived", scope=EVERY)]
    found.sort(key=lambda each: (each.state not in STATES or STATES.index(each.state), each.source == "built-in"))
    return visit.render("skills.html", skills=found, refused=skills.refused() if visit.visitor.local else {})


def show(visit: Visit) -> Answer:
    reader = visit.part(SkillReader)
    skill = reader.get(visit.param("name"))
    versions = visit.brain.skills.versions(skill.id or skill.name)
    return visit.render("skill.html", skill=skill, files=reader.files(skill), versions=versions)


def approve(visit: Visit) -> Answer:
    _, operations = visit.part(Undoable).do(lambda: visit.brain.skills.approve(_named(visit), visit.need("version")))
    return visit.done("Approved, until any of its files changes.", undo=operations)


def restore(visit: Visit) -> Answer:
    _, operations = visit.part(Undoable).do(lambda: visit.brain.skills.restore(_named(visit), visit.need("version")))
    return visit.done("Restored.", undo=operations)


def uninstall(visit: Visit) -> Answer:
    operation = visit.brain.skills.uninstall(_named(visit))
    to = visit.here if visit.here.startswith("/review") else "/skills"
    return visit.done("Uninstalled. Any routine that used it is paused.", to=to, undo=[operation])


def _named(visit: Visit) -> str:
    """Only its id reaches a project's skill from here. An unused built-in one has none."""
    skill = visit.part(SkillReader).get(visit.param("name"))
    return skill.id or skill.name


ROUTES: list[Page | Action] = [
    Page("/skills", listing),
    Page("/skills/{name}", show),
    Action("/skills/{name}/approve", approve),
    Action("/skills/{name}/restore", restore),
    Action("/skills/{name}/uninstall", uninstall),
]
