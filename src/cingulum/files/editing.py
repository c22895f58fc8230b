"""A memory as text for an editor, with only the fields that an edit can change."""

from typing import cast

from cingulum.files import encodings, front_matter, markdown
from cingulum.records import Changes, Memory

_EDITABLE = ("kind", "about", "scope", "at")


def draft(memory: Memory) -> str:
    fields = {"kind": memory.kind, "about": memory.about, "scope": memory.scope, "at": memory.at.isoformat()}
    return f"---\n{front_matter.dump(fields)}---\n{markdown.text_of(memory)}"


def changes(data: bytes, memory: Memory) -> Changes:
    """What differs from the draft. As in git, emptying the file calls the edit off."""
    if not (text := encodings.decode(data)).strip():
        return {}
    sheet = markdown.read(text)
    wanted = {
        name: value for name in _EDITABLE if (value := sheet.values.get(name)) not in (None, getattr(memory, name))
    }
    # Without the front matter, the text is a plain note, and needs no heading.
    if (wording := sheet.wording(None if sheet.front else memory.title)) != markdown.read(draft(memory)).wording():
        wanted["title"], wanted["body"] = wording
    return cast(Changes, wanted)
