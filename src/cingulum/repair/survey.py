"""Go through every file of a brain, or of a server's folder."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from cingulum import settings
from cingulum.cognition import scopes
from cingulum.errors import InvalidInput
from cingulum.repair import indexes, losables, memory_files, own_words, record, skills
from cingulum.repair.findings import Damage, Home
from cingulum.store import database, postgres
from cingulum.store.damage import looking
from cingulum.store.database import Database
from cingulum.store.store import LOCAL_OWNER, Store


def folder_of(location: str) -> Path:
    return postgres.side_folder(location) if postgres.is_address(location) else Path(location).expanduser().absolute()


def survey(location: str) -> list[Damage]:
    """It changes nothing, and needs no part to work. The pages of a record in PostgreSQL are that server's care."""
    folder = folder_of(location)
    try:
        chosen = settings.load(folder)
    except InvalidInput as error:
        # Without the settings, it is not known where the record is.
        home = Home(folder, LOCAL_OWNER, None)
        return [own_words.of_settings(folder, error), *losables.examine(home), *own_words.examine(home)]
    if postgres.is_address(location):
        chosen = replace(chosen, record=replace(chosen.record, url=location))
    found: list[Damage] = []
    with ExitStack() as stack:

        def own_record(place: Path, owner: str) -> Database | None:
            found.extend(faults := list(record.examine(place, owner)))
            return None if faults else stack.enter_context(closing(looking.Untouched(place / record.RECORD)))

        shared = stack.enter_context(closing(database.of(folder, chosen))) if chosen.record.url else None
        shared = shared or own_record(folder, LOCAL_OWNER)
        found += _of_owner(folder, LOCAL_OWNER, shared, chosen.files.enabled)
        for place in sorted(each for each in (folder / "owners").glob("[!.]*") if each.is_dir()):
            its = own_record(place, place.name) if (place / record.RECORD).exists() else shared
            found += _of_owner(place, place.name, its, chosen.server.owner_files)
    return found


def _of_owner(folder: Path, owner: str, its: Database | None, has_files: bool) -> list[Damage]:
    store = Store(its, owner, scopes.EVERY) if its else None
    home, found = Home(folder, owner, store if store and looking.has_owner(store) else None), []
    if home.store and its and its.name == str(folder / record.RECORD) and (found := list(record.lost_writes(home))):
        home = replace(home, store=None)
    found += losables.examine(home)
    found += _twice(indexes.examine, home)
    # What a damaged working.db says of the files would mislead.
    if has_files and not any(each.part == "working" for each in found):
        found += _twice(memory_files.examine, home)
    return [*found, *_twice(skills.examine, home), *own_words.examine(home)]


def _twice(examine: Callable[[Home], Iterator[Damage]], home: Home) -> list[Damage]:
    """What another process is in the middle of writing looks damaged only once."""
    suspects = {each.path for each in examine(home)}
    return [each for each in examine(home) if each.path in suspects] if suspects else []
