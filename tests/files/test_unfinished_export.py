import shutil

import pytest
from importers.readers import read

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


def test_a_copy_that_lost_the_end_of_its_shelf_or_all_of_it_says_so(brain, tmp_path):
    brain.record("talk", [cingulum.Turn("user", "Kettles whistle"), cingulum.Turn("user", "Owls hoot")])
    brain.export(export := tmp_path / "export")
    assert not read(export).problem_lines
    shelf = export / "shelf.jsonl"
    shelf.write_text(shelf.read_text().partition("Kettles")[0].rpartition("\n")[0])
    assert "is cut short" in brain.import_from(export).problems[0].message
    shelf.unlink()
    assert "is missing from the export" in brain.import_from(export).problems[0].message


def test_an_export_stays_out_of_the_brain_and_a_backup_is_no_export(brain, folder, tmp_path):
    with pytest.raises(cingulum.InvalidInput, match="among the brain's own files"):
        brain.export(folder / "memories" / "copy")
    with pytest.raises(cingulum.InvalidInput, match="cingulum restore"):
        brain.import_from(brain.backup(tmp_path / "backup.zip").path)
