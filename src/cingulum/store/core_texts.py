"""Identity and core knowledge that are kept in the record."""

from cingulum.store.schema import core_texts
from cingulum.store.store import Store
from cingulum.store.write import Write


def every(store: Store | Write) -> dict[str, str]:
    return {row.name: row.text for row in store.rows(store.select(core_texts))}


def put(write: Write, name: str, text: str) -> None:
    write.run(write.delete(core_texts).where(core_texts.c.name == name))
    write.insert(core_texts, [{"name": name, "text": text}] if text else [])
