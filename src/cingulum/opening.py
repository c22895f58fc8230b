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
from cingulum.models.embedder import OnnxEmbedder
from cingulum.records import Embedder
from cingulum.store.database import Database
from cingulum.store.store import Store


def open(
    path: Location | None = None,
    *,
    scope: str | None = None,
    project: Location | None = None,
    embedder: Embedder | str | None = None,
    model: str | Sequence[str] | None = None,
    actor: str = "agent",
    clock: Callable[[], datetime] = lambda: datetime.now(UTC).astimezone(),
) -> Brain:
    """Open the brain in a folder, creating it if it is absent. The default is `CINGULUM_HOME`, or the data folder.

    Calls that name no scope use `scope`, else the scope of the `project` folder, else the global one.
    `embedder` overrides the settings: a hub name, a folder, "off", or an object of your own.
    `model` overrides the chat model, or models in order of fallback, such as "anthropic:claude-sonnet-5-6".
    `actor` is who the writes are logged under, and whose last change a bare `undo` takes back.
    """
    folder = _brain_folder(path)
    chosen = settings.load(folder)
    if model is not None:
        named = model if isinstance(model, list | tuple) else [model]
        chosen = replace(chosen, model=replace(chosen.model, chat=tuple(gate.text(each, "a model") for each in named)))
    if isinstance(embedder, str | os.PathLike):
        chosen = replace(chosen, embedder=replace(chosen.embedder, model=os.fspath(embedder)))
        embedder = None
    if embedder is None and chosen.embedder.model != settings.OFF:
        embedder = OnnxEmbedder(chosen.embedder.model, chosen.embedder.query_prefix, chosen.embedder.passage_prefix)
    elif embedder is not None and not hasattr(embedder, "embed"):
        raise InvalidInput('the embedder must be a hub name, a folder, "off", or a cingulum.Embedder')
    store = Store.open(Database(folder / "brain.db"))
    if scope is not None:
        store = store.seen_from(remember.scope_to_write(scope))
    elif project is not None:
        store = store.seen_from(projects.scope_of_folder(store, gate.path(project, "the project"), clock()))
    return Brain(folder, store, chosen, embedder, gate.name(actor, "the actor"), clock)


def _brain_folder(path: Location | None) -> Path:
    if isinstance(path, str) and "://" in path:
        raise InvalidInput(f"a brain is a folder; {path.partition('://')[0]}:// addresses are not supported")
    folder = gate.path(settings.default_folder() if path is None else path, "the brain")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except FileExistsError as error:
        raise InvalidInput(f"{folder} is a file; a brain is a folder") from error
    except (OSError, ValueError) as error:
        raise StorageError(f"cannot create {folder}: {getattr(error, 'strerror', error)}") from error
    return folder
