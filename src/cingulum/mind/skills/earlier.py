"""The earlier versions of skills, into an export and back."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from pathlib import PureWindowsPath

from cingulum.attention.reach import Reach
from cingulum.errors import InvalidInput
from cingulum.mind.skills import bundle
from cingulum.mind.skills.catalogue import Catalogue
from cingulum.store.carried import SkillVersion


def every(catalogue: Catalogue) -> Iterator[SkillVersion]:
    disk = catalogue.keeping.disk
    for card in catalogue.keeping.present().values():
        for version, _ in card.history:
            if version != card.version and disk.has(card.id, version):
                files = disk.snapshot(card.id, version)
                packed = {path: b64encode(file.data).decode() for path, file in files.items()}
                yield SkillVersion(card.id, packed, [path for path, file in files.items() if file.executable])


def keep(reach: Reach, given: SkillVersion) -> None:
    """It is screened as any skill is, and kept only if its card lists it."""
    for path in map(PureWindowsPath, given.files):
        if path.anchor or ".." in path.parts or not path.parts:
            raise InvalidInput("a skill's file lies outside its folder")
    try:
        files = {
            path: bundle.File(b64decode(packed, validate=True), path in given.executable)
            for path, packed in given.files.items()
        }
    except ValueError:
        raise InvalidInput("a skill's file is not in Base64") from None
    keeping, passed = reach.part(Catalogue).keeping, bundle.passed(files).files
    version = bundle.version(passed)
    with keeping.disk.locked():
        for card in keeping.cards.find(id=given.id):
            if version != card.version and version in dict(card.history) and not keeping.disk.has(card.id, version):
                keeping.disk.keep(card.id, passed)
