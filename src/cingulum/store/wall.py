"""Row-level security on PostgreSQL: the second wall between owners, behind the store handle's own filter."""

from sqlalchemy import Connection, Table, text

from cingulum.errors import StorageError
from cingulum.store.schema import metadata, owners

# Each transaction says whose it is. One that says nothing sees nothing.
SETTING = "cingulum.owner"
# Nobody's: it reaches the server's own tables and reads the list of owners, and that is all.
SERVER = "*"
# A superuser is exempt from every policy, so takes this built-in role, which is not, for each transaction.
HUMBLE_ROLE = "pg_database_owner"

_WHOSE = f"current_setting('{SETTING}', true)"
_STANDING = text(
    "select relname from pg_class where relnamespace = (select oid from pg_namespace where nspname = current_schema()) "
    "and relrowsecurity and relforcerowsecurity "
    "and exists (select from pg_policy where polrelid = pg_class.oid and polname = 'own_rows') "
    "and has_table_privilege(:role, oid, 'delete')"
)


def gaps(connection: Connection) -> list[Table]:
    """The tables that the wall does not cover."""
    standing = set(connection.scalars(_STANDING, {"role": HUMBLE_ROLE}))
    return [table for table in metadata.sorted_tables if table.name not in standing]


def build(connection: Connection) -> None:
    for table in gaps(connection):
        name = connection.dialect.identifier_preparer.format_table(table)
        own = f"owner = {_WHOSE}" if "owner" in table.c else "false"
        steps = [
            f"alter table {name} enable row level security, force row level security",
            f"grant select, insert, update, delete on {name} to {HUMBLE_ROLE}",
            f"drop policy if exists own_rows on {name}",
            f"drop policy if exists server on {name}",
            f"create policy own_rows on {name} using ({own})",
        ]
        if table is owners or "owner" not in table.c:
            allowed = "select" if table is owners else "all"
            steps.append(f"create policy server on {name} for {allowed} using ({_WHOSE} = '{SERVER}')")
        connection.exec_driver_sql("; ".join(steps))
    schema = connection.exec_driver_sql("select quote_ident(current_schema())").scalar_one()
    if schema != "public":
        connection.exec_driver_sql(f"grant usage on schema {schema} to {HUMBLE_ROLE}")


def lower(connection: Connection) -> None:
    """For a migration, which must see every row. `build` follows in the same transaction."""
    for name in connection.scalars(_STANDING, {"role": HUMBLE_ROLE}).all():
        if name in metadata.tables:
            connection.exec_driver_sql(f'alter table "{name}" no force row level security')


def humbling(connection: Connection, name: str) -> dict[str, str]:
    """What a transaction must set so that the wall holds for this login. Most need nothing."""
    is_exempt, may_humble, schema = connection.exec_driver_sql(
        f"select rolsuper or rolbypassrls, pg_has_role('{HUMBLE_ROLE}', 'member'), quote_ident(current_schema()) "
        "from pg_roles where rolname = current_user"
    ).one()
    if is_exempt and not may_humble:
        raise StorageError(f"{name}: this role bypasses row-level security; use one without BYPASSRLS")
    # The default search path depends on the role.
    return {"role": HUMBLE_ROLE, "search_path": schema} if is_exempt else {}
