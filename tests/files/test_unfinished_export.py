import shutil

import pytest

import cingulum
from cingulum.files.export_folder import UNFINISHED


def die(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("step", ["files.export._write_shelf", "mind.skills.transfer.export_all"])
def test_an_export_that_was_cut_short_is_refused_until_its_mark_is_deleted(brain, tmp_path, monkeypatch, step):
    brain.remember("Otters hold hands")
    export = tmp_path / "copies" / "export"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"cingulum.{step}", die)
        brain.export(export)
    with pytest.raises(cingulum.InvalidInput, match="holds an unfinished export"):
        brain.export(export)

    zipped = shutil.make_archive(tmp_path / "zipped", "zip", export)
    with cingulum.open(tmp_path / "other", embedder="off") as other:
        for place in (export, export.parent, export / "memories", export / "record.jsonl", zipped):
            with pytest.raises(cingulum.InvalidInput, match="is an unfinished export"):
                other.import_from(place, trust=True)
        assert not other.memories()
        (export / UNFINISHED).unlink()
        assert other.import_from(export).memories == 1
