"""Bo tries every route and every tool, as the running server lists them, on what is Ada's."""

import io
import zipfile

import pytest
from server.owners import ALIKE, UNLIMITED, UPLOADS, Api, exported, mcp, naming, plant, tool_calls
from serving import Served, bearer
from sqlalchemy import select

from cingulum.api import wire
from cingulum.records import SHORT_ID_CHARACTERS
from cingulum.store.store import Store

NOT_FOUND = 404
COUNTING = ("status", "parts", "models.spent", "extraction.waiting", "capture.excluded", "live_session")
ENDING = ("forget", "erase", "undo", "review.reject", "review.merge", "review.settle", "skills.uninstall")


def said(response):
    if response.headers["content-type"] != "application/zip":
        return f"{response.headers} {response.text}"
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        return f"{response.headers} {[(name, archive.read(name)) for name in archive.namelist()]}"


class Trial:
    """Collects the leaks. An id that Bo has sent may be said back to him; Ada's word never may."""

    def __init__(self, served, ada, bo):
        self.served, self.ada, self.bo, self.api = served, ada, bo, Api(served)
        self.unsent = {*ada.names.values()}
        self.leaks, self.answered = [], set()

    def look(self, where, text):
        self.leaks += [(where, mark) for mark in (self.ada.word, *self.unsent) if mark in text.lower()]

    def route(self, call, given):
        response = self.api.send(self.bo.token, call, given)
        assert response.status_code < 500, (call, given, response.text)
        self.look(call, said(response))
        self.answered |= {call} if response.is_success else set()
        return response.status_code

    def tool(self, name, given):
        result = mcp(self.served, self.bo.token, "tools/call", name=name, arguments=given)
        self.look(name, str(result))
        assert "the server failed" not in str(result)
        is_unknown = result.get("isError") and "has the id" in str(result)
        return NOT_FOUND if is_unknown else result.get("isError")

    def search(self, calls):
        for call in calls:
            given = self.api.arguments(call, self.bo)
            self.route(call, given)
            if "scope" in self.api.schema(call)["properties"]:
                self.route(call, given | {"scope": "*"})

    def name_her_things(self, calls, tools):
        """Whatever is hers must be answered as what nobody has."""
        names = {*self.ada.names.values()}
        prefixes = {self.ada.names[each][:SHORT_ID_CHARACTERS] for each in ("memory", "turn", "operation", "goal")}
        for value in [*sorted(prefixes), *sorted(names)]:
            self.unsent.discard(value)
            for call in calls:
                self.compare(self.route, call, self.api.schema(call), self.api.arguments(call, self.bo), value)
            for name, schema, given in tools:
                self.compare(self.tool, name, schema, given, value)

    def compare(self, send, name, schema, given, value):
        nobodys = value[:3] + "q" * (len(value) - 3)
        for hers, made_up in zip(naming(schema, value), naming(schema, nobodys), strict=True):
            if not self.fits(name, *hers, value) or (outcome := send(name, given | hers)) == NOT_FOUND:
                continue
            if outcome != send(name, given | made_up):
                self.leaks.append((name, hers))

    def fits(self, call, argument, value):
        """To try every kind of id in every place would take minutes."""
        kind = next(kind for kind, name in self.ada.names.items() if name.startswith(value))
        if call in ("get", "read", "erase", "forget"):
            return True
        if call == "plan":
            return kind in ("goal", "reminder")
        if argument in ("session", "key", "operation"):
            return kind == argument
        subject = call.partition(".")[0]
        if (call, argument) != ("skills.write", "sources") and (
            subject in ("skill", "skills") or argument in ("skill", "what")
        ):
            return kind.startswith("skill")
        wanted = {"goals": "goal", "intentions": "reminder", "routines": "routine", "gaps": "gap", "user": "trait"}
        if subject in wanted:
            return kind == wanted[subject]
        return kind in (
            "memory",
            "turn" if argument in ("sources", "helped") else "entity" if subject == "entities" else "",
        )


@pytest.mark.slow
@pytest.mark.parametrize("storage", ["shared", "folder"])
def test_nothing_of_another_owner_can_be_read_changed_counted_or_linked(tmp_path, embedder, storage):
    with Served(tmp_path / "server", embedder, f'{UNLIMITED}storage = "{storage}"') as served:
        bo = plant(served, "bo", "bramblewick")
        counts = [served.call(bo.token, each) for each in COUNTING]
        trial = Trial(served, ada := plant(served, "ada", "quokkaberg"), bo)
        hers = {call: trial.api.send(ada.token, call, {}).json() for call in UPLOADS}
        assert [served.call(bo.token, each) for each in COUNTING] == counts
        assert (served.folder / "owners" / "ada" / "brain.db").exists() == (storage == "folder")

        def all_of_hers():
            beside = [("working.slots", {"session": ada.names["session"]}), ("capture.excluded", {}), ("parts", {})]
            beside += [("history", {"id": ada.names["memory"]}), ("skills.list", {})]
            answers = [served.call(ada.token, call, **given) for call, given in beside]
            return exported(served, ada.token), [each["text"] for each in answers[0]], answers[1:]

        before = all_of_hers()
        assert ada.word in str(before[0]) and hers["import_from"]["memories"] == 1
        # The same files are as new to him as they were to her.
        his = {call: trial.api.send(bo.token, call, {}).json() for call in UPLOADS}
        assert his["import_from"]["memories"] == 1 and his["import_from"]["known"] == 0
        assert his["see"].keys() == hers["see"].keys() and "error" not in his["see"]
        assert not any(each["id"] in str(his) for each in served.call(ada.token, "memories"))

        calls, tools = list(trial.api.operations), list(tool_calls(served, bo.token))
        lasting = [each for each in calls if each not in ENDING]
        trial.search(lasting)
        for name, _, given in tools:
            trial.tool(name, given)
        for route in served.server.app.routes:
            if "GET" in route.methods:
                trial.look(route.path, said(served.http.get(route.path, headers=bearer(served.token("bo", "admin")))))
        assert bo.word in str(mcp(served, bo.token, "tools/call", name="recall", arguments={"query": ALIKE}))
        trial.name_her_things(calls, tools)
        trial.search([*ENDING, *lasting[:3], "export"])
        for call in calls:
            assert trial.api.send(bo.token, call, {}, {wire.OWNER: "ada"}).status_code == 403

        assert trial.leaks == []
        assert all_of_hers() == before
        # Calls that only ever failed would have shown nothing.
        assert len(trial.answered) > 0.85 * len(calls), sorted({*calls} - trial.answered)


def test_the_trial_finds_a_store_that_forgets_the_owner(tmp_path, embedder, monkeypatch):
    with Served(tmp_path / "server", embedder, UNLIMITED) as served:
        trial = Trial(served, plant(served, "ada", "quokkaberg"), plant(served, "bo", "bramblewick"))
        walled = Store.select

        def leaking(store, table, *columns):
            return select(*columns or [table]) if table.name == "memories" else walled(store, table, *columns)

        monkeypatch.setattr(Store, "select", leaking)
        trial.search(["memories"])
        trial.name_her_things(["get"], [each for each in tool_calls(served, trial.bo.token) if each[0] == "read"])
        monkeypatch.setattr(Store, "select", walled)
    assert ("memories", "quokkaberg") in trial.leaks and ("get", {"id": trial.ada.names["memory"]}) in trial.leaks
    assert ("read", {"id": trial.ada.names["memory"]}) in trial.leaks


def test_deleting_for_one_owner_deletes_only_theirs(served):
    """Both have the same words, the same key and the same session, and a filter that is not known is refused."""
    ada, bo = served.token("ada"), served.token("bo")
    for token in (ada, bo):
        kept = served.call(token, "remember", title="The van is blue", key="van")
        served.call(token, "record", session="monday", turns=[{"speaker": "user", "text": "Paint the van"}])
    before = exported(served, ada)
    for given in ({"user_id": "ada"}, {"ids": []}, {"ids": ["%"]}, {"ids": ["*"]}, {"ids": ["m_______"]}, {}):
        assert served.post(bo, "erase", **given).status_code in (400, 404)
    assert len(served.call(bo, "erase", ids=[kept["id"], "monday"])["ids"]) == 2
    assert served.call(bo, "recall", query="van")["hits"] == []
    assert len(served.call(ada, "recall", query="van")["hits"]) == 2 and exported(served, ada) == before


def test_a_token_reaches_its_organisations_and_no_member_of_them(served):
    ada, bo, cy = served.token("ada", "person", ["acme"]), served.token("bo", "person", ["acme"]), served.token("cy")
    acme = {wire.OWNER: "acme"}
    own = served.call(ada, "remember", title="My van is parked at home")["id"]
    shared = served.call(ada, "remember", acme, title="The firm's van is blue")["id"]
    assert [each["id"] for each in served.call(bo, "recall", query="van")["hits"]] == [shared]
    assert served.call(bo, "history", acme, id=shared)[0]["actor"] == "person:ada"
    assert served.post(bo, "undo", acme).status_code == served.post(bo, "get", acme, id=own).status_code == 404
    assert served.call(cy, "recall", query="van")["hits"] == []
    assert served.post(cy, "memories", acme).status_code == 403
