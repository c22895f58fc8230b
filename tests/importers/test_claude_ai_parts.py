"""claude.ai sends a manifest, which links to a zip for each part of the export."""

import shutil

from importers.readers import read, write

from cingulum.importers.items import Note


def test_the_manifest_says_what_to_do_and_a_memory_file_keeps_its_subject_and_date(tmp_path):
    manifest = {"data_files": [{"category": "memories", "export_url": "https://example.com/once"}]}
    (problem,) = read(tmp_path / "export/manifest-1.json", manifest).items
    assert "download each export_url" in problem.message

    file = {"path": "/people/sam.md", "content": "- Lives in Oslo\n- Rows", "updated_at": "2021-01-02T03:04:05Z"}
    write(tmp_path / "part/memories/account.json", {"memory_files": [file]})
    shutil.make_archive(tmp_path / "export/memories-000", "zip", tmp_path / "part")
    result = read(tmp_path / "export")
    assert result.titles == ["sam: Lives in Oslo", "sam: Rows"] and not result.problem_lines
    assert {each.at.year for each in result.of(Note)} == {2021}
