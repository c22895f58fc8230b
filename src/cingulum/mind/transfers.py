"""An import and an export of the whole brain: the record, and with it the skills and what the faculties keep."""

from functools import partial
from pathlib import Path

from cingulum.attention.reach import Reach
from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.extraction.extractor import Extractor
from cingulum.files.core import Core
from cingulum.files.export import write_export
from cingulum.files.export_folder import filling
from cingulum.importers.run import Importer
from cingulum.importers.sources import scan
from cingulum.intake import health
from cingulum.mind import kinds
from cingulum.mind.skills import earlier, transfer
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.recall import language
from cingulum.records import DateOrder, Progress
from cingulum.reports import Exported, Imported


def take_in(
    reach: Reach,
    place: Path,
    scope: str | None,
    dates: DateOrder | None,
    trust: bool,
    extractor: Extractor | None,
    progress: Progress | None,
) -> Imported:
    desk, skills = reach.desk, list[Path]()
    sources = scan(place, dates=dates, skills=skills)
    importer = Importer(desk, reach.keeper, scope, trust, kinds.every, partial(earlier.keep, reach))
    with desk.index.claiming_backlog():
        report = importer.run(sources, progress or (lambda *_: None))
        report.degraded = health.catch_up(desk, progress)
    importer.finish()
    if skills:
        transfer.with_import(reach.part(Catalogue), skills, scope, importer.operation, report)
    report.hints += language.hints(desk.index.read(0, embed=False), desk.embedder)
    if extractor:
        extractor._request_imported(scan(place, dates=dates))
        report.extracted = extractor.run(progress=progress)
    return report


def give_out(reach: Reach, place: Path, core: Core) -> Exported:
    desk, skills = reach.desk, reach.part(Catalogue)
    if not desk.served and place.resolve().is_relative_to(desk.folder.resolve()):
        raise InvalidInput(f"{place} is among the brain's own files; name a place outside {desk.folder}")
    skills.keeping.refresh()
    with filling(place):
        store = desk.store.seen_from(scopes.EVERY)
        exported = write_export(place, store, core, earlier.every(skills), served=desk.served)
        transfer.export_all(skills, place)
    return exported
