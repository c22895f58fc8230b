import subprocess

from helpers import ids, repository

import cingulum
from cingulum import Turn


def test_a_project_sees_its_own_and_global_items_only(brain):
    """Field report: a search in one project returned another's."""
    for scope in ("a", "b", ""):
        brain.remember("The database is Postgres", scope=scope)
        brain.record("same-name", [Turn("user", "Which database is it?")], scope=scope)
    assert sorted(hit.scope for hit in brain.recall("database", scope="a").hits) == ["", "", "a", "a"]
    assert {hit.scope for hit in brain.recall("database").hits} == {""}
    assert {hit.scope for hit in brain.recall("database", scope="*").hits} == {"", "a", "b"}


def test_nearer_scopes_rank_higher(brain):
    for scope in ("acme", "acme:web", ""):
        brain.remember("The linter is ruff", scope=scope)
    assert [hit.scope for hit in brain.recall("linter", scope="acme:web").hits] == ["acme:web", "acme", ""]


def test_a_crowd_in_another_scope_or_of_turns_hides_nothing():
    with cingulum.open(embedder="off") as brain:
        mine = brain.remember("One mention of the deploy among many other words in a long title", scope="a")
        brain.record("crowd", [Turn("user", "deploy deploy")] * 1500, scope="b")
        assert ids(brain.recall("deploy", scope="a")) == [mine.id]
        assert ids(brain.recall("deploy", scope="*", within="memories")) == [mine.id]


def test_a_project_keeps_its_scope_and_namesakes_stay_apart(tmp_path):
    def scope_in(folder):
        with cingulum.open(project=folder, embedder="off") as brain:
            return brain.scope

    def git(*arguments):
        subprocess.run(
            ["git", "-C", first, "-c", "user.name=T", "-c", "user.email=t@example.com", *arguments], check=True
        )

    first, namesake = repository(tmp_path / "x" / "api"), repository(tmp_path / "y" / "api")
    assert (scope_in(first), scope_in(namesake), scope_in(tmp_path)) == ("api", "api-2", "")
    git("commit", "-q", "--allow-empty", "-m", "first")
    git("worktree", "add", "-q", tmp_path / "tree")
    assert scope_in(tmp_path / "tree") == "api"
    subprocess.run(["git", "clone", "-q", first, tmp_path / "local"], check=True)
    assert scope_in(tmp_path / "local") == "api"
    git("remote", "add", "origin", "https://example.com/old/name.git")
    assert scope_in(first) == "api"
    git("remote", "set-url", "origin", "https://example.com/acme/renamed.git")
    assert scope_in(first) == scope_in(repository(tmp_path / "clone", "ssh://git@example.com:22/acme/renamed")) == "api"
