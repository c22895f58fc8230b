import subprocess

import pytest
from helpers import repository

import cingulum
from cingulum.sources import repository as reader


def git(path, *arguments):
    who = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run(["git", "-C", path, *who, *arguments], check=True, capture_output=True)


def commit(path, message, *more):
    git(path, "add", ".")
    git(path, "commit", "--allow-empty", "-m", message, *more)


def texts(brain, state="current"):
    return sorted(each.text for each in brain.memories(scope="shop", state=state))


@pytest.fixture
def shop(tmp_path):
    path = repository(tmp_path / "shop")
    (path / "README.md").write_text("Refunds are paid within five days.")
    (path / "requirements.txt").write_text("numpy")
    commit(path, "Store money as cents\n\nFloats lost a cent.\n\nSigned-off-by: A <a@example.com>")
    return path


def test_messages_and_committed_docs_go_into_the_projects_scope(own, shop):
    (shop / "draft.md").write_text("Not committed.")
    source = own.sources.add(shop)
    assert (source.type, source.scope) == ("git", own.scope_of(shop))
    own.sources.pull(source.id)
    assert texts(own) == ["Refunds are paid within five days.", "Store money as cents\nFloats lost a cent."]
    assert not own.memories() and (again := own.sources.pull(source.id)).read == 0 and not again.operation
    (shop / "draft.md").unlink()
    (shop / "README.md").write_text("Refunds are paid within two days.")
    commit(shop, "Speed up refunds")
    assert ((pulled := own.sources.pull(source.id)).read, pulled.added, pulled.replaced) == (2, 2, 1)


def test_rewritten_history_outdates_only_what_it_dropped(own, shop):
    commit(shop, "Add the wishlist")
    own.sources.pull(source := own.sources.add(shop).id)
    git(shop, "reset", "--hard", "HEAD~")
    commit(shop, "Store money as cents\n\nFloats lost a cent.", "--amend")
    git(shop, "reflog", "expire", "--expire=now", "--all")
    git(shop, "gc", "--prune=now")
    assert (pulled := own.sources.pull(source)).outdated == 1 and not pulled.added
    assert texts(own, "outdated") == ["Add the wishlist"]


def test_commits_that_fall_out_of_the_window_are_kept(own, shop, monkeypatch):
    monkeypatch.setattr(reader, "MOST_COMMITS", 1)
    own.sources.pull(source := own.sources.add(shop).id)
    commit(shop, "Add the wishlist")
    assert own.sources.pull(source).added == 1 and len(texts(own)) == 3


def test_no_program_is_started(own, shop, monkeypatch):
    git(shop, "config", "core.fsmonitor", "touch ran")
    monkeypatch.setattr(subprocess.Popen, "__init__", lambda *_, **__: pytest.fail("a program was started"))
    assert own.sources.pull(own.sources.add(shop).id).added == 2 and not (shop / "ran").exists()


@pytest.mark.parametrize("part", [".git", ".git/objects"])
def test_a_repository_that_is_away_or_damaged_is_a_failure(own, shop, part):
    own.sources.pull(source := own.sources.add(shop).id)
    commit(shop, "Add the wishlist")
    (shop / part).rename(shop / "away")
    (shop / part).mkdir()
    with pytest.raises(cingulum.Error, match="not a git repository"):
        own.sources.pull(source)
    assert len(texts(own)) == 2


def test_an_extension_that_cannot_be_read_is_named(shop):
    git(shop, "config", "core.repositoryformatversion", "1")
    git(shop, "config", "extensions.somethingNew", "true")
    with pytest.raises(cingulum.Error, match="extension somethingNew"):
        list(reader.read(str(shop), ()))
