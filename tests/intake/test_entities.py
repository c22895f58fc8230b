import pytest
from helpers import files_holding, ids

from cingulum import NotFound
from cingulum.cognition.people import mentioned


def groups(brain, name, scope="*"):
    return sorted(sorted(each.id for each in entity.memories) for entity in brain.entities.find(name, scope=scope))


@pytest.mark.parametrize(
    ("title", "found"),
    [
        ("My sister Ana lives in Porto", [("Ana", "sister"), ("Porto", "")]),
        ("Ana from accounting owns the budget", [("Ana", "from accounting")]),
        ("Ask Ana Silva on Monday", [("Ana Silva", "")]),
        ("Ana Silva, our designer, works remotely", [("Ana Silva", "designer")]),
        ("My dentist is Dr Ruiz", [("Ruiz", "dentist")]),
        ("Our CFO Ana Silva signs invoices", [("Ana Silva", "cfo")]),
        ("My sister visited Rome", [("Rome", "")]),
        ("Money is stored as cents", []),
    ],
)
def test_names_and_roles_are_read(title, found):
    assert [tuple(each.mention) for each in mentioned(title) if each.sure] == found


def test_one_person_converges_across_scopes_and_nothing_leaks(brain):
    work = brain.remember("Ana Silva leads the payments team", scope="work")
    short = brain.remember("Ana prefers written proposals", scope="work")
    home = brain.remember("Ana Silva, my neighbour, has the spare key", scope="home")
    assert groups(brain, "Ana") == [sorted([work.id, short.id, home.id])]
    (at_work,), (at_home,) = (brain.entities.find("Ana", scope=scope) for scope in ("work", "home"))
    assert at_work.id == at_home.id and (at_work.roles, at_home.names) == ([], ["Ana Silva"])
    assert [each.id for each in at_home.memories] == ids(brain.recall("Ana Silva", scope="home")) == [home.id]
    brain.entities.split(at_work.id)
    assert groups(brain, "Ana") == sorted([sorted([work.id, short.id]), [home.id]])
    brain.undo()
    assert len(groups(brain, "Ana")) == 1


@pytest.mark.parametrize(
    "titles",
    [
        ("My sister Ana plays the cello", "Ana from accounting likes early meetings"),
        ("Ana Silva plays the cello", "Ana Costa likes early meetings"),
        ("My dentist Sam Lee plays the cello", "Our designer Sam Lee likes early meetings"),
    ],
)
@pytest.mark.parametrize("scope", ["home", "work"])
def test_two_people_with_one_name_stay_apart(brain, titles, scope):
    saved = brain.remember(titles[0], scope="home"), brain.remember(titles[1], scope=scope)
    assert groups(brain, "a") == sorted([each.id] for each in saved)


def test_a_first_name_alone_joins_nobody_across_scopes(brain):
    for scope in ("home", "work"):
        brain.remember("Ana likes early meetings", scope=scope)
    assert len(groups(brain, "Ana")) == 2


def test_recall_tells_namesakes_apart(brain):
    sister = brain.remember("My sister Ana plays the cello")
    other = brain.remember("Ana from accounting plays squash")
    why = {hit.id: hit.why.get("association", 0) for hit in brain.recall("What does my sister Ana play?").hits}
    assert why[other.id] < 0 == why[sister.id]


def test_a_merge_lets_one_name_find_the_other_and_can_be_undone(brain):
    brain.remember("Robert Klein leads the storage team")
    brain.remember("Tanja Voss drinks only espresso")
    bob = brain.remember("Bob drinks only green tea")
    question = "What does Robert Klein drink?"
    before = ids(brain.recall(question))
    brain.entities.merge(*(brain.entities.find(name)[0].id for name in ("Robert", "Bob")))
    assert brain.entities.find("Bob")[0].names == ["Robert Klein", "Bob"]
    assert next(hit for hit in brain.recall(question).hits if hit.id == bob.id).why["association"] > 1
    brain.undo()
    assert ids(brain.recall(question)) == before and brain.entities.find("Bob")[0].names == ["Bob"]


def test_a_memory_can_be_given_to_someone_else(brain):
    one, other = brain.remember("Ana plays the cello"), brain.remember("Ana owns the budget")
    brain.entities.split(brain.entities.find("Ana")[0].id, other.id)
    assert groups(brain, "Ana") == sorted([[one.id], [other.id]])
    with pytest.raises(NotFound):
        brain.entities.merge("pnothing", "pelsewhere")


def test_a_name_goes_with_an_edit_and_with_an_erase(brain, folder):
    saved = brain.remember("Quillon Varga leads the storage team")
    brain.edit(saved.id, title="Tanja Voss leads the storage team")
    assert [each.names for each in brain.entities.find()] == [["Tanja Voss"]]
    brain.undo()
    assert [each.names for each in brain.entities.find()] == [["Quillon Varga"]]
    brain.erase(saved.id)
    assert not files_holding(folder, "Quillon") + files_holding(folder, "quillon")
