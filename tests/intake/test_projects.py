import shutil
from pathlib import Path

from helpers import repository

from cingulum.intake.projects import identify


def test_a_clone_of_a_folder_is_that_folders_project(tmp_path):
    source = repository(tmp_path / "shop", "git@example.com:acme/shop.git")
    for number, remote in enumerate((source, source / ".git")):
        assert identify(str(repository(tmp_path / f"copy{number}", str(remote)))) == identify(str(source))


def test_a_remote_folder_is_not_taken_for_the_repository_that_it_lies_in(tmp_path):
    around = repository(tmp_path / "around", "git@example.com:ada/dotfiles.git")
    shutil.copytree(repository(tmp_path / "seed") / ".git", around / "shop.git")
    clones = [repository(tmp_path / name, str(around / f"{name}.git")) for name in ("shop", "deleted")]
    assert [identify(str(each)).name for each in clones] == ["shop", "deleted"]


def test_a_repository_whose_settings_cannot_be_read_is_still_a_project(tmp_path, monkeypatch):
    def refuse(path, **_):
        raise PermissionError(13, "Permission denied", str(path))

    folder = repository(tmp_path / "checkout", "git@example.com:acme/shop.git")
    monkeypatch.setattr(Path, "read_text", refuse)
    assert identify(str(folder)).name == "checkout"
