"""The first format."""

import sqlalchemy as sa
from alembic.operations import Operations

revision = "1"
down_revision = None


def upgrade(op: Operations) -> None:
    op.create_table(
        "aliases",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("alias", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "alias"),
    )
    op.create_table(
        "answers",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "key"),
    )
    op.create_index("answers_by_time", "answers", ["owner", "at"], unique=False)
    op.create_table(
        "core_texts",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "name"),
    )
    op.create_table(
        "entities",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("identity", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("apart", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "id"),
    )
    op.create_index("entities_by_identity", "entities", ["owner", "identity"], unique=False)
    op.create_table(
        "entries",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("data", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("sources", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "id"),
    )
    op.create_index("entries_by_key", "entries", ["owner", "kind", "key"], unique=False)
    op.create_table(
        "entry_revisions",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("revision", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "kind"),
    )
    op.create_table(
        "exclusions",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("what", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("owner", "what", "name"),
    )
    op.create_table(
        "faculty_states",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("faculty", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "faculty"),
    )
    op.create_table(
        "feed",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("ordinal", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "number"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "imported_files",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "digest"),
    )
    op.create_table(
        "jobs",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("held_until", sa.BigInteger(), nullable=False),
        sa.Column("done_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "name"),
    )
    op.create_table(
        "links",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("source", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("target", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("type", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("made_by", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("weight", sa.Float(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("checked", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "source", "target", "type", "made_by"),
        sqlite_with_rowid=False,
    )
    op.create_index("links_by_target", "links", ["owner", "target", "weight", "at", "checked"], unique=False)
    op.create_index(
        "links_disputing",
        "links",
        ["owner", "type", "weight", "at"],
        unique=False,
        sqlite_where=sa.text("type = 'contradicts' or type = 'replaces'"),
        postgresql_where=sa.text("type = 'contradicts' or type = 'replaces'"),
    )
    op.create_index("links_strongest_from", "links", ["owner", "type", "source", "weight"], unique=False)
    op.create_index("links_strongest_to", "links", ["owner", "type", "target", "weight"], unique=False)
    op.create_table(
        "memories",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("ordinal", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("about", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("written_at", sa.BigInteger(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=True),
        sa.Column("replaced_by", sa.Text(), nullable=True),
        sa.Column("pinned", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=True),
        sa.Column("sources", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("operation", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=True),
        sa.Column("stability", sa.Float(), nullable=True),
        sa.Column("difficulty", sa.Float(), nullable=True),
        sa.Column("rehearsed_at", sa.BigInteger(), nullable=True),
        sa.Column("intensity", sa.Float(), nullable=False),
        sa.Column("helped", sa.Integer(), nullable=False),
        sa.Column("ignored", sa.Integer(), nullable=False),
        sa.Column("restated_at", sa.BigInteger(), nullable=True),
        sa.Column("uncompared", sa.Boolean(), nullable=True),
        sa.PrimaryKeyConstraint("owner", "ordinal"),
    )
    op.create_index("memories_by_fingerprint", "memories", ["owner", "fingerprint"], unique=False)
    op.create_index("memories_by_id", "memories", ["owner", "id"], unique=True)
    op.create_index("memories_by_key", "memories", ["owner", "key"], unique=True)
    op.create_index(
        "memories_by_session",
        "memories",
        ["owner", "session"],
        unique=False,
        sqlite_where=sa.text("session is not null"),
        postgresql_where=sa.text("session is not null"),
    )
    op.create_index(
        "memories_by_successor",
        "memories",
        ["owner", "replaced_by"],
        unique=False,
        sqlite_where=sa.text("replaced_by is not null"),
        postgresql_where=sa.text("replaced_by is not null"),
    )
    op.create_index("memories_by_time", "memories", ["owner", "at"], unique=False)
    op.create_index(
        "memories_drawn",
        "memories",
        ["owner", "ordinal"],
        unique=False,
        sqlite_where=sa.text("session is null and sources != ''"),
        postgresql_where=sa.text("session is null and sources != ''"),
    )
    op.create_index(
        "memories_pinned",
        "memories",
        ["owner", "ordinal"],
        unique=False,
        sqlite_where=sa.text("pinned = 1"),
        postgresql_where=sa.text("pinned"),
    )
    op.create_index(
        "memories_quarantined",
        "memories",
        ["owner", "ordinal"],
        unique=False,
        sqlite_where=sa.text("state = 'current' and standing = 'quarantined'"),
        postgresql_where=sa.text("state = 'current' and standing = 'quarantined'"),
    )
    op.create_index(
        "memories_replaced",
        "memories",
        ["owner", "until"],
        unique=False,
        sqlite_where=sa.text("replaced_by is not null"),
        postgresql_where=sa.text("replaced_by is not null"),
    )
    op.create_index(
        "memories_unchecked",
        "memories",
        ["owner", "ordinal"],
        unique=False,
        sqlite_where=sa.text("state = 'current' and standing in ('unreviewed', 'corroborated')"),
        postgresql_where=sa.text("state = 'current' and standing in ('unreviewed', 'corroborated')"),
    )
    op.create_index(
        "memories_uncompared",
        "memories",
        ["owner", "ordinal"],
        unique=False,
        sqlite_where=sa.text("uncompared is not null"),
        postgresql_where=sa.text("uncompared is not null"),
    )
    op.create_table(
        "mentions",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("ordinal", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("given", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("entity", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "ordinal", "number"),
        sqlite_with_rowid=False,
    )
    op.create_index("mentions_by_entity", "mentions", ["owner", "entity"], unique=False)
    op.create_index("mentions_by_name", "mentions", ["owner", "given"], unique=False)
    op.create_table(
        "nights",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("serial", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("report", sa.Text(), nullable=False),
        sa.Column("remarks", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("owner", "serial"),
    )
    op.create_table(
        "operations",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("serial", sa.BigInteger(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("deliberate", sa.Boolean(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("undoes", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("owner", "id"),
    )
    op.create_index(
        "operations_by_actor", "operations", ["owner", "actor", "deliberate", "undone", "serial"], unique=False
    )
    op.create_table(
        "owners",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("epoch", sa.Text(), nullable=False),
        sa.Column("feed", sa.BigInteger(), nullable=False),
        sa.Column("ordinal", sa.BigInteger(), nullable=False),
        sa.Column("serial", sa.BigInteger(), nullable=False),
        sa.Column("erasure", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner"),
    )
    op.create_table(
        "readings",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("part", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("piece", sa.BigInteger(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=False),
        sa.Column("invited", sa.BigInteger(), nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.Column("held_until", sa.BigInteger(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("failure", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "session", "part"),
    )
    op.create_index(
        "readings_unread",
        "readings",
        ["owner", "due_at"],
        unique=False,
        sqlite_where=sa.text("position < until"),
        postgresql_where=sa.text("position < until"),
    )
    op.create_table(
        "sessions",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("serial", sa.BigInteger(), nullable=False),
        sa.Column("next_position", sa.BigInteger(), nullable=False),
        sa.Column("last_spoken", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("turns", sa.BigInteger(), nullable=False),
        sa.Column("started_at", sa.BigInteger(), nullable=False),
        sa.Column("ended_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "id"),
    )
    op.create_index("sessions_by_scope", "sessions", ["owner", "state", "scope", "ended_at", "serial"], unique=False)
    op.create_index("sessions_by_source", "sessions", ["owner", "state", "source", "ended_at", "serial"], unique=False)
    op.create_index("sessions_by_time", "sessions", ["owner", "state", "ended_at", "serial"], unique=False)
    op.create_table(
        "skill_files",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("skill", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("version", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("path", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("executable", sa.Boolean(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "skill", "version", "path"),
    )
    op.create_table(
        "tokens",
        sa.Column("digest", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("organisations", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("revoked_at", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_table(
        "tombstones",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "digest"),
    )
    op.create_table(
        "turns",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("ordinal", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("operation", sa.Text(), nullable=False),
        sa.Column("session_serial", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("previous", sa.BigInteger(), nullable=False),
        sa.Column("utc_offset", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("written_at", sa.BigInteger(), nullable=False),
        sa.Column("key", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("thinking", sa.Text(), nullable=False),
        sa.Column("tools", sa.Text(), nullable=False),
        sa.Column("echoes", sa.BigInteger(), nullable=True),
        sa.Column("newer", sa.Text(), nullable=True),
        sa.Column("until", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("owner", "ordinal"),
    )
    op.create_index(
        "turns_by_echo",
        "turns",
        ["owner", "echoes"],
        unique=False,
        sqlite_where=sa.text("echoes is not null"),
        postgresql_where=sa.text("echoes is not null"),
    )
    op.create_index("turns_by_id", "turns", ["owner", "id"], unique=True)
    op.create_index("turns_by_key", "turns", ["owner", "session", "key"], unique=True)
    op.create_index("turns_in_order", "turns", ["owner", "session", "position"], unique=True)
    op.create_table(
        "undo_records",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("operation", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("ordinal", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("before", sa.Text(), nullable=False),
        sa.Column("after", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("owner", "operation", "ordinal"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "undo_rows",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("operation", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("serial", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("table_name", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("before", sa.Text(), nullable=True),
        sa.Column("after", sa.Text(), nullable=True),
        sa.Column("ordinal", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("owner", "operation", "serial"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "versions",
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("ordinal", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("version", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("about", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("written_at", sa.BigInteger(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=True),
        sa.Column("replaced_by", sa.Text(), nullable=True),
        sa.Column("pinned", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("session", sa.Text(), nullable=True),
        sa.Column("sources", sa.Text(), nullable=False),
        sa.Column("operation", sa.Text(), nullable=False),
        sa.Column("changed_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("owner", "ordinal", "version"),
    )
