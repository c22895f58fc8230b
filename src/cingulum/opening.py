"""`cingulum.open`: from a location to a brain."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from cingulum import settings
from cingulum.brain import Brain, Location
from cingulum.errors import InvalidInput, StorageError
from cingulum.intake import gate, projects, remember
from cingulum.models.choice import embedder_of
from cingulum.records import Embedder
from cingulum.remote.address import Address, is_address
from cingulum.reports import Restored
from cingulum.store import database, postgres
from cingulum.store.store import LOCAL_OWNER, Store
from cingulum.tenants import homes, leftovers


def open(
    path: Location | None = None,
    *,
    token: str | None = None,
    owner: str | None = None,
    scope: str | None = None,
    project: Location | None = None,
    embedder: Embedder | str | None = None,
    model: str | Sequence[str] | None = None,
    actor: str = "agent",
    clock: Callable[[], datetime] = lambda: datetime.now(UTC).astimezone(),
) -> Brain:
    """Open the brain in a folder, creating it if it is absent. The default is `CINGULUM_HOME`, or the data folder.

    With a postgresql:// address the record is in that database, and `owner` says whose brain there it is.
    With an https:// address it is on that server: `token` defaults to `CINGULUM_TOKEN`, then to the one that
    `cingulum login` kept, and `owner` names one of the token's organisations.
    Calls that name no scope use `scope`, else the scope of the `project` folder, else the global one.
    `embedder` overrides the settings: a hub name, a folder, a hosted model, "off", or an object of your own.
    `model` overrides the chat model, or models in order of fallback, such as "anthropic:claude-sonnet-5-6".
    `actor` is who the writes are logged under, and whose last change a bare `undo` takes back.
    """
    if is_address(location := settings.default_location() if path is None else path):
        from cingulum.remote import opening

        if embedder is not None:
            raise InvalidInput("a brain on a server uses the server's embedder")
        address = Address(str(location), None if owner is None else homes.checked_name(owner))
        chosen = _with_model(settings.load(Path(address.folder)), model)
        return opening.open(address, chosen, actor, token=token, scope=scope, project=project, clock=clock)
    if token is not None:
        raise InvalidInput("a token is for a server, and this brain's location is no https:// address")
    owner = LOCAL_OWNER if owner is None else homes.checked_name(owner)
    folder, chosen = _configured(path)
    if (folder / database.RESTORING).exists():
        from cingulum.backups import restoring

        restoring.finish(folder, chosen.record.url)
        folder, chosen = _configured(path)
    if owner != LOCAL_OWNER and not chosen.record.url:
        raise InvalidInput("an owner can be named only on a server, or where the record is in PostgreSQL")
    chosen = _with_model(chosen, model)
    if isinstance(embedder, str | os.PathLike):
        chosen = replace(chosen, embedder=replace(chosen.embedder, model=os.fspath(embedder)))
        embedder = None
    if embedder is None:
        embedder = embedder_of(chosen.embedder)
    elif not hasattr(embedder, "embed"):
        raise InvalidInput('the embedder must be a hub name, a folder, "off", or a cingulum.Embedder')
    if not chosen.record.url:
        _refuse_a_lost_record(folder)
    record = database.of(folder, chosen)
    store = Store.open(record, owner)
    if owner != LOCAL_OWNER:
        places = homes.Homes(folder, record, "shared")
        leftovers.clear(places, owner)
        homes.make(folder := places.folder(owner))
    if scope is not None:
        store = store.seen_from(remember.scope_to_write(scope))
    elif project is not None:
        store = store.seen_from(projects.scope_of_folder(store, gate.path(project, "the project"), clock()))
    return Brain(folder, store, chosen, embedder, gate.name(actor, "the actor"), clock, opener=open)


def restore(file: Location, path: Location | None = None) -> Restored:
    """Bring a backup back into the brain at `path`, which may be absent, damaged or in use.

    What it replaces is kept in the brain's backups folder, and what has been erased since stays erased.
    """
    from cingulum.backups import restoring
    from cingulum.store import archive

    _refuse_a_server(path)
    archive.read(place := gate.path(file, "the backup"))
    try:
        folder, chosen = _configured(path)
        url = chosen.record.url
    except InvalidInput:
        # Settings that are damaged are replaced too, unless only they could say where the record is.
        if postgres.is_address(str(settings.default_location() if path is None else path)):
            raise
        folder = _brain_folder(path)
        url, config = os.environ.get("CINGULUM_DATABASE", ""), folder / settings.CONFIG_FILE
        if not url and b"postgres" in config.read_bytes().replace(b"\0", b"").lower():
            raise
    return restoring.restore(place, folder, url, _erase_from_copy)


def is_vacant(path: Location | None) -> bool:
    """Whether a folder is absent or empty. A database is never taken to be."""
    _refuse_a_server(path)
    named = settings.default_location() if path is None else path
    if "://" in str(named) or os.environ.get("CINGULUM_DATABASE"):
        return False
    folder = gate.path(named, "the brain")
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))


def _refuse_a_server(path: Location | None) -> None:
    if is_address(settings.default_location() if path is None else path):
        raise InvalidInput("a server is backed up and restored on its own machine; give its folder there")


def _erase_from_copy(folder: Path, store: Store, ids: Sequence[str]) -> None:
    chosen = settings.Settings(files=settings.FilesSettings(enabled=False))
    with Brain(folder, store, chosen, None, "restore", lambda: datetime.now(UTC), served=True) as brain:
        brain.erase(*ids)


def _refuse_a_lost_record(folder: Path) -> None:
    """An index shows that there was a record. A new one in its place would pass for a brain with no conversations."""
    path = folder / homes.RECORD
    if (folder / "index").is_dir() and not (path.exists() and path.stat().st_size):
        raise StorageError(f"{path} is {'empty' if path.exists() else 'missing'}; {database.SEE_DOCTOR}")


def _with_model(chosen: settings.Settings, model: str | Sequence[str] | None) -> settings.Settings:
    if model is None:
        return chosen
    named = model if isinstance(model, list | tuple) else [model]
    return replace(chosen, model=replace(chosen.model, chat=tuple(gate.text(each, "a model") for each in named)))


def _configured(path: Location | None) -> tuple[Path, settings.Settings]:
    named = os.environ.get("CINGULUM_HOME") if path is None else path
    if isinstance(named, str) and postgres.is_address(named):
        folder = _brain_folder(postgres.side_folder(named))
        chosen = settings.load(folder)
        return folder, replace(chosen, record=replace(chosen.record, url=named))
    folder = _brain_folder(path)
    return folder, settings.load(folder)


def _brain_folder(path: Location | None) -> Path:
    named = settings.default_location() if path is None else path
    if isinstance(named, str) and "://" in named:
        raise InvalidInput(f"a brain is a folder; {named.partition('://')[0]}:// addresses are not supported")
    folder = gate.path(named, "the brain")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except FileExistsError as error:
        raise InvalidInput(f"{folder} is a file; a brain is a folder") from error
    except (OSError, ValueError) as error:
        raise StorageError(f"cannot create {folder}: {getattr(error, 'strerror', error)}") from error
    return folder
