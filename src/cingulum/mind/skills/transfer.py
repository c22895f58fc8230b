"""Skills into the catalogue from outside, and out of it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from cingulum.errors import InvalidInput, StorageError
from cingulum.mind.skills import bundle, drafts
from cingulum.mind.skills.bundle import Bundle, Candidate
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.mind.skills.disk import plain_name
from cingulum.mind.skills.records import Installed, Skill, SkillSource
from cingulum.records import Problem
from cingulum.reports import Imported
from cingulum.store.entries import entry_digest
from cingulum.store.write import Operation

_HOMES: dict[str, SkillSource] = {"claude": "claude-code", "openclaw": "openclaw", "hermes": "hermes"}


def install(
    catalogue: Catalogue, found: Sequence[Candidate], source: SkillSource | None, scope: str, operation: Operation
) -> Installed:
    """One that is refused does not stop the others."""
    skills, refused, redacted, seen = list[Skill](), dict[str, str](), list[str](), set[tuple[str, str]]()
    before = {(each.id, each.version) for each in catalogue.all()}
    for each in found:
        try:
            given = bundle.passed(each.read())
            name = drafts.name(given.document.fields.get("name") or each.folder_name)
            is_ours = name in catalogue.built_in and catalogue.built_in[name].files == given.files
            maker = source or ("built-in" if is_ours else given.document.maker or maker_by_place(each.place))
            if (maker, name) in seen:  # Two of one name in one delivery are two skills.
                place = PurePath(each.place)
                name = drafts.name(f"{name} {place.parent.name if place.name == name else place.name}")
            seen.add((maker, name))
            if each.id and _was_erased(catalogue, each.id):
                continue
            skill = _reunited(catalogue, each.id, given, operation) if each.id else None
            skills.append(skill or catalogue.put(given, name, maker, scope, (), operation))
            redacted += given.redacted
        except InvalidInput as error:
            refused[each.place] = str(error)
    changed = any((each.id, each.version) not in before for each in skills)
    return Installed(skills=skills, refused=refused, redacted=redacted, operation=operation.id if changed else None)


def export(catalogue: Catalogue, skill: Skill, folder: Path, *, with_id: bool = False) -> Path:
    target, files = folder / plain_name(skill.name), catalogue.files(skill)
    try:
        if target.exists():
            raise InvalidInput(f"{target} exists already")
        bundle.write_folder(target, {**files, bundle.ID_FILE: bundle.File(skill.id.encode())} if with_id else files)
    except OSError as error:
        raise StorageError(f"cannot write {target}: {error.strerror or error}") from error
    return target


def export_all(catalogue: Catalogue, folder: Path) -> None:
    for skill in catalogue.all():
        export(catalogue, skill, folder / "skills", with_id=True)


def with_import(
    catalogue: Catalogue, places: Sequence[Path], scope: str | None, operation: Operation, report: Imported
) -> None:
    """The skills that an import met on its way."""
    found = [each for place in places for each in bundle.find(place)]
    done = install(catalogue, found, None, scope or "", operation)
    report.problems += [Problem(place, None, f"the skill was refused: {why}") for place, why in done.refused.items()]
    report.problem_count += len(done.refused)
    report.redacted += len(done.redacted)
    if done.operation:
        report.operation = done.operation
        report.hints.append(f"Skills taken in: {len(done.skills)}. `cingulum skills` lists them.")


def maker_by_place(place: str) -> SkillSource:
    folders = [each.lstrip(".").lower() for each in PurePath(place).parts[-2::-1]]
    return next((_HOMES[each] for each in folders if each in _HOMES), "imported")


def _was_erased(catalogue: Catalogue, id: str) -> bool:
    with catalogue.cards.writing() as page:
        return bool(page.write.buried([entry_digest(id)]))


def _reunited(catalogue: Catalogue, id: str, given: Bundle, operation: Operation) -> Skill | None:
    """An export holds a skill's card and its files apart. A skill that the brain has already stays as it is."""
    keeping = catalogue.keeping
    with keeping.current():
        card = next((each for each in catalogue.cards.open("*") if each.id == id), None)
        if card and card not in keeping.present().values():
            card = replace(card, key=keeping.free_name(drafts.name(card.key), "imported"))
            if not card.approved_standing:
                card = replace(card, version="", history=())
            keeping.store(card, given, operation)
    return catalogue.get(id) if card else None
