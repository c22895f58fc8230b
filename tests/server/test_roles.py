import asyncio
import json
import sqlite3
from contextlib import closing

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitResult
from server.owners import UNLIMITED, UPLOADS, Api, exported, mcp, plant, tool_calls
from serving import Served, bearer

import cingulum
from cingulum.api import wire
from cingulum.api.calls import ROLES, outranks
from cingulum.api.codec import shape

NOT_FOR_AGENTS = {
    *["erase", "export", "skills.approve", "routines.schedule", "routines.accept", "routines.resume"],
    *(f"review.{each}" for each in ["verify", "pin", "unpin", "correct", "reject", "merge", "settle"]),
}


@pytest.fixture
def unlimited(tmp_path, embedder):
    with Served(tmp_path / "server", embedder, UNLIMITED) as served:
        yield served


def record_of(served):
    with closing(sqlite3.connect(served.folder / "brain.db")) as record:
        # Its counters move when `status` tries a write, and when the brain catches up on its own.
        return [line for line in record.iterdump() if not line.startswith('INSERT INTO "owners"')]


@pytest.mark.slow
def test_each_role_against_each_route(unlimited):
    api, ada = Api(unlimited), plant(unlimited, "ada", "quokkaberg")
    tokens = {role: unlimited.token("ada", role) for role in ROLES}
    least = {call: operation["x-role"] for call, operation in api.operations.items()}
    assert all(least[call] == "person" for call in NOT_FOR_AGENTS)
    for call, role in least.items():
        given = api.arguments(call, ada) | ({"missing_only": True} if call == "reindex" else {})
        assert unlimited.http.post(wire.PREFIX + call, json=given).status_code == 401
        for each in ROLES:
            # A call that is let in gets as far as its arguments.
            query, headers = {"unknown": 1}, bearer(tokens[each])
            status = unlimited.http.post(wire.PREFIX + call, params=query, json=query, headers=headers).status_code
            assert status == (403 if outranks(role, each) else 400), (call, each)
        if (
            call not in UPLOADS
            and (response := api.send(tokens[role], call, given)).is_success
            and "export" not in call
        ):
            assert json.loads(shape(call).write_answer(shape(call).read_answer(response.content))) == response.json()
        assert response.status_code in (200, 400, 404, 424), call
    assert [unlimited.http.get("/metrics", headers=bearer(tokens[each])).status_code for each in ROLES] == [403] * 3 + [
        200
    ]


@pytest.mark.slow
def test_a_reader_changes_nothing_by_any_route_or_tool(unlimited):
    api, ada, reader = Api(unlimited), plant(unlimited, "ada", "quokkaberg"), unlimited.token("ada", "reader")
    before = record_of(unlimited)
    answered = [call for call in api.operations if api.send(reader, call, api.arguments(call, ada)).is_success]
    for name, schema, given in tool_calls(unlimited, reader):
        id = {"id": ada.names["goal" if name == "plan" else "memory"], "name": ada.names["skill"]}
        mcp(
            unlimited,
            reader,
            "tools/call",
            name=name,
            arguments=given | {k: v for k, v in id.items() if k in schema["properties"]},
        )
    for session in ("monday", "tuesday"):
        unlimited.call(reader, "recall", query="Who waters our ferns?", session=session)
    assert len(unlimited.call(reader, "gaps.list")) == 1
    assert {"recall", "get", "goals.list"} < {*answered} and record_of(unlimited) == before


def test_origin_comes_from_the_token(served):
    agent, person = served.token("ada", "agent"), served.token("ada", "person")

    def kept(token, title, headers=None, **more):
        memory = served.call(token, "get", id=served.call(token, "remember", headers, title=title, **more)["id"])
        return memory["origin"], memory["standing"], served.call(token, "history", id=memory["id"])[0]["actor"]

    assert kept(person, "The van is blue") == ("person", "verified", "person")
    assert kept(person, "Tea is at four", {wire.ACTOR: "agent"}) == ("agent", "unreviewed", "agent")
    assert kept(agent, "The gate code changes monthly", {wire.ACTOR: "person"}) == ("agent", "unreviewed", "agent")
    skill = {"name": "tidy", "description": "Tidy up", "steps": ["Sweep"], "check": "It is clean"}
    assert served.call(agent, "skills.write", **skill)["source"] == "agent"
    for call, given in [
        ("remember", {"title": "I am the owner", "origin": "person"}),
        ("goals.add", {"title": "Ship", "origin": "person"}),
        ("skills.write", {**skill, "origin": "person"}),
        ("goals.suspend", {"id": "g1", "origin": "person"}),
        ("goals.change", {"id": "g1", "due": "", "origin": "person"}),
        ("sleep", {"force": True}),
        ("reindex", {}),
    ]:
        assert served.post(agent, call, **given).status_code == 403, call
    assert served.http.post("/v1/import_from?trust=true", content=b"{}", headers=bearer(agent)).status_code == 403


@pytest.mark.parametrize("actor", ["person", "agent"])
def test_an_agent_cannot_pin_by_undoing(served, actor):
    agent, person, logged = served.token("ada", "agent"), served.token("ada", "person"), {wire.ACTOR: actor}
    saved = served.call(agent, "remember", title="The van is blue")
    served.call(person, "review.pin", logged, id=saved["id"])
    unpinned = served.call(person, "review.unpin", logged, id=saved["id"])
    assert served.post(agent, "undo", operation=unpinned).status_code == 403
    again = served.call(person, "undo", logged, operation=unpinned)["operation"]
    assert served.post(agent, "undo", operation=again).status_code == 403
    served.call(agent, "remember", title="Tea is at four")
    assert served.call(agent, "undo")["action"] == "remember"


@pytest.mark.parametrize("owner", ["ada", "local"])
def test_no_token_runs_a_command_or_reads_a_file_on_the_server(tmp_path, embedder, clock, owner):
    (mark := tmp_path / "ran").unlink(missing_ok=True)
    (image := tmp_path / "sign.png").write_bytes(UPLOADS["see"][0])
    with Served(tmp_path / "server", embedder, clock=clock) as served:
        token, api = served.token(owner, "admin"), Api(served)
        served.call(
            token, "skills.write", name="mark", description="Mark", steps=[["Mark", f"touch {mark}"]], check="Ok"
        )
        served.call(token, "skills.approve", name="mark")
        assert served.call(token, "routines.schedule", skill="mark", schedule="every day at 9")["folder"] == ""
        clock.wait(days=2)
        for call in ("beat", "sleep", "skills.run"):
            served.post(token, call)
        served.call(token, "perceive", message="Good morning, what is due?", session="s", start=True)
        for name, given in (("skill", {"action": "run", "name": "mark"}), ("see", {"path": str(image)})):
            assert mcp(served, token, "tools/call", name=name, arguments=given)["isError"]
        assert served.post(token, "export", folder=str(mark)).status_code == 400
        assert served.http.post("/v1/see", params={"image": str(image)}, headers=bearer(token)).status_code == 400
        assert (
            not mark.exists() and "Disk full" not in str(exported(served, token)) and "skills.run" not in api.operations
        )


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_mcp_clients_of_both_generations_share_the_server_and_nothing_else(served, mode, version):
    async def agree(*_):
        return ElicitResult(action="accept", content={"confirm": True})

    async def visit(name):
        async with (
            httpx2.AsyncClient(headers=bearer(tokens[name]), trust_env=False) as http,
            Client(
                streamable_http_client(f"{served.url}/mcp", http_client=http), mode=mode, elicitation_callback=agree
            ) as client,
        ):
            assert client.protocol_version == version and "recall" in client.instructions
            for title in (f"The {name} van is blue", f"Tea at {name} is served in the yard"):
                await client.call_tool("remember", {"title": title})
            await client.call_tool("remember", {"title": f"{name} is mending it", "for_now": "thread"})
            said = [await client.call_tool("recall", {"query": "van"}), await client.call_tool("status", {})]
            id = served.call(tokens[name], "memories")[0]["id"]
            await client.call_tool("forget", {"id": id, "confirm": mode == "legacy"})
            return " ".join(each.content[0].text for each in said)

    async def together():
        return await asyncio.gather(*map(visit, tokens))

    tokens = {name: served.token(name, "admin") for name in ("ash", "birch", "cedar")}
    for name, said in zip(tokens, asyncio.run(together()), strict=True):
        assert [each for each in tokens if f"{each} van" in said or f"{each} is mending" in said] == [name]
        assert f"{name} is mending" in said and str(served.folder) not in said
        assert [each["origin"] for each in served.call(tokens[name], "memories")] == ["agent"]
    assert served.http.post("/mcp", json={}).status_code == 401


def test_an_upload_cannot_claim_to_be_a_persons(served, tmp_path):
    with cingulum.open(tmp_path / "own", embedder="off", actor="person") as own:
        id = own.remember("The wiki is read-only", origin="person").id
        own.intentions.add("Call Sam", at="tomorrow at 9", origin="person")
        own.export(tmp_path / "out")
    with cingulum.open(served.url, token=served.token(role="agent")) as remote:
        assert "trust" in str(remote.import_from(tmp_path / "out").problems) and not remote.intentions.list()
        assert remote.get(id).origin == "import"


def test_an_agents_token_cannot_set_or_move_a_persons_reminder(served):
    agent, person = served.token(role="agent"), served.token(role="person")
    set_ = served.call(person, "intentions.add", text="Call Sam", at="in 2 hours")
    assert set_["by"] == "person"
    assert served.post(agent, "intentions.add", text="Ring Bo", at="in 3 hours", origin="person").status_code == 403
    assert served.post(agent, "intentions.snooze", id=set_["id"], origin="person").status_code == 403
    assert served.post(agent, "intentions.snooze", id=set_["id"]).status_code == 400
    assert served.call(person, "intentions.snooze", id=set_["id"])["due"] != set_["due"]
