"""The record in PostgreSQL, where every transaction belongs to one owner."""

import hashlib
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from cingulum.errors import InvalidInput, StorageError
from cingulum.store import wall

T = TypeVar("T")

# The execution option that holds what to run first, in the same transaction.
_FIRST = "cingulum_first"
SCHEMES = ("postgresql", "postgres", "postgresql+psycopg")
# The first with the role that `wall` needs.
OLDEST_VERSION = 14
# A host that vanishes must fail a call, not hang it. The address's own parameters take precedence.
PATIENCE = {
    "connect_timeout": "10",
    "keepalives_idle": "20",
    "keepalives_interval": "5",
    "tcp_user_timeout": "40000",
    "application_name": "cingulum",
}


def is_address(text: str) -> bool:
    return text.lower().startswith(tuple(f"{scheme}://" for scheme in SCHEMES))


def side_folder(text: str) -> Path:
    """Where this machine keeps the settings, index and working files of a brain that is known only by its address."""
    import platformdirs

    name = name_of(address(text)).removeprefix("postgresql://")
    # The digest keeps apart two names that are spelt alike here.
    spelt = f"{re.sub(r'[^a-z0-9.]+', '-', name.lower())[:80]}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return platformdirs.user_data_path("cingulum-postgresql", appauthor=False) / spelt


def address(text: str) -> URL:
    """No error quotes it, since it may hold a password."""
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    # An unescaped @ or / in a password would put the rest of it into the host or the database's name.
    is_cut = url is not None and "@" in f"{url.host}{url.database}{list(url.query)}"
    if url is None or url.drivername not in SCHEMES or is_cut or not url.database:
        raise InvalidInput(
            "the record's address must look like postgresql://user:password@host:5432/database, "
            "with any @ : / ? in the password percent-encoded"
        )
    return url.set(drivername="postgresql+psycopg")


def name_of(url: URL) -> str:
    """Without the login, and without the parameters, among which a password may also stand."""
    host, port = url.host or url.query.get("host", ""), url.port or url.query.get("port", 5432)
    return f"postgresql://{host}:{port}/{url.database}"


def _execute_after_setting(cursor: Any, statement: str, parameters: Any, context: Any) -> bool:
    """Statements in one pipeline are sent together, and are one transaction."""
    if first := context.execution_options.get(_FIRST):
        with cursor.connection.pipeline():
            cursor.connection.execute(first)
            cursor.execute(statement, parameters)
    return bool(first)


def _again_if_stale(action: Callable[[], T]) -> T:
    try:
        return action()
    except DBAPIError as error:
        if not error.connection_invalidated:
            raise
        return action()  # The server has restarted, and the pool has been emptied.


class Postgres:
    def __init__(self, location: str, connections: int, busy_seconds: int) -> None:
        url = address(location)
        try:
            from psycopg.sql import quote
        except ImportError as error:
            raise InvalidInput('a record in PostgreSQL needs: pip install ".[postgres]" in a clone') from error
        self.name = name_of(url)
        self.engine = create_engine(
            url.update_query_dict({**PATIENCE, **url.query}),
            # We begin each transaction ourselves, and keep nothing on a connection between them.
            connect_args={"autocommit": True, "prepare_threshold": None, "client_encoding": "utf8"},
            pool_size=connections,
            max_overflow=-1,
            pool_use_lifo=True,
            hide_parameters=True,
        )
        self._quote = quote
        self._busy_seconds = busy_seconds
        self._places = threading.Semaphore(connections)
        self._holders: set[int] = set()
        self._common: str | None = None
        event.listen(self.engine, "do_execute", _execute_after_setting)

    @contextmanager
    def transaction(self, owner: str | None) -> Iterator[Connection]:
        """One round trip begins it, names its owner, and tests the connection."""
        opening = f"begin isolation level read committed; {self._setting(owner)}"
        with self._opened(opening) as connection:
            yield connection

    def rows(self, owner: str, statement: Any, parameters: dict[str, Any]) -> list[Any]:
        """A whole read in one round trip."""
        options = {_FIRST: self._setting(owner)}

        def read() -> list[Any]:
            with self.engine.connect() as connection:
                return list(connection.execute(statement, parameters, execution_options=options).all())

        with self._place():
            return _again_if_stale(read)

    def _setting(self, owner: str | None) -> str:
        """What it sets ends with the transaction."""
        if owner == wall.SERVER:
            raise InvalidInput(f"{owner} cannot name an owner")
        if self._common is None:
            self._common = self._examine()
        return f"select {self._common}, {self._set(wall.SETTING, wall.SERVER if owner is None else owner)}"

    def _set(self, name: str, value: str) -> str:
        return f"set_config('{name}', {self._quote(value)}, true)"

    @contextmanager
    def altering(self) -> Iterator[Connection]:
        with self._opened("begin isolation level read committed") as connection:
            version, encoding = self._settings(connection, "server_version_num", "server_encoding")
            if int(version) < OLDEST_VERSION * 10_000 or encoding != "UTF8":
                raise StorageError(f"{self.name} must be PostgreSQL {OLDEST_VERSION} or later, with the encoding UTF8")
            yield connection

    @contextmanager
    def _opened(self, opening: str) -> Iterator[Connection]:
        with self._place(), _again_if_stale(lambda: self._connect(opening)) as connection:
            yield connection

    def _connect(self, opening: str) -> Connection:
        with ExitStack() as stack:
            connection = stack.enter_context(self.engine.connect())
            connection.exec_driver_sql(opening, execution_options={"no_parameters": True})
            stack.pop_all()
            return connection

    @contextmanager
    def _place(self) -> Iterator[None]:
        """A thread that reads in the midst of its own write does not queue again, or a full pool would deadlock."""
        thread = threading.get_ident()
        if thread in self._holders:
            yield
            return
        if not self._places.acquire(timeout=self._busy_seconds):
            raise StorageError(f"{self.name}: all connections are busy; see record.connections")
        self._holders.add(thread)
        try:
            yield
        finally:
            self._holders.remove(thread)
            self._places.release()

    def _examine(self) -> str:
        with self.altering() as connection:
            common = {"lock_timeout": f"{self._busy_seconds}s", **wall.humbling(connection, self.name)}
            if self._settings(connection, "synchronous_commit")[0] == "off":
                common["synchronous_commit"] = "on"  # A write that we acknowledge is on disk.
        return ", ".join(self._set(*each) for each in common.items())

    def _settings(self, connection: Connection, *names: str) -> Any:
        return connection.exec_driver_sql("select " + ", ".join(f"current_setting('{name}')" for name in names)).one()
