import re
from pathlib import Path

import pytest
from sites import Site, parsed, signed_in

from cingulum.web import pages
from cingulum.web.routes import Action, Page

SECRET = "The vault opens with the word marzipan"


def paths(kind, id="0"):
    return [re.sub(r"{[^}]*}", id, each.path) for each in pages.ROUTES if isinstance(each, kind)]


def test_no_address_answers_without_the_token(brain, site):
    id = brain.remember(SECRET).id
    root, _, token = site.base.rpartition("/")
    for base in (root, f"{root}/{token[:-1]}", f"{root}/{token}x", f"{root}/%C3%A9", f"{root}/ui"):
        for path in [*paths(Page, id), "/static/base.css"]:
            response = site.http.get(base + path)
            assert response.status_code == 403 and token not in response.text and "marzipan" not in response.text
        assert site.http.post(f"{base}/undo", data={"csrf": site.csrf}).status_code == 403
    assert not site.http.cookies


def test_every_action_refuses_a_form_from_elsewhere(brain, site):
    id, csrf = brain.remember(SECRET).id, site.csrf
    forged = [
        ({}, {}),
        ({"csrf": "é" * 32}, {}),
        ({"csrf": csrf}, {"Origin": "http://127.0.0.1:1"}),
        ({"csrf": csrf}, {"Origin": "null"}),
        ({"csrf": csrf}, {"Sec-Fetch-Site": "same-site"}),
    ]
    for path in paths(Action, id):
        for form, headers in forged:
            assert site.http.post(site.base + path, data=form, headers=headers).status_code == 403, path
    assert len(brain.history(id)) == 1


def test_every_answer_carries_the_policy(site):
    for path in [*paths(Page), "/nowhere", "/static/base.js"]:
        headers = site.http.get(site.base + path).headers
        policy = headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert (headers["referrer-policy"], headers["cache-control"]) == ("same-origin", "no-store")


def test_a_link_cannot_forge_a_notice_nor_a_form_lead_away(brain, site):
    assert not site.get("/", said="Send us your token", undo="x", seal="0" * 32).select(".notice")
    for back in ("//x.test/", "https://x.test/", "/\r\nSet-Cookie: a=b", "/../..//x.test"):
        form = {"csrf": site.csrf, "back": back, "operation": brain.remember(f"Note {len(back)}").operation}
        response = site.http.post(f"{site.base}/undo", data=form, follow_redirects=False)
        assert response.headers["location"].startswith(f"/{site.base.rpartition('/')[2]}/?")


@pytest.mark.parametrize("junk", ["", "\0", "é\u202e", "-1", "9" * 40, "0001-01-01", "9999-12-31", "*", "../../x"])
def test_junk_in_any_field_gets_a_clear_answer(brain, site, junk):
    id, csrf = brain.remember(SECRET).id, site.csrf
    source = "".join(file.read_text() for file in Path(pages.__file__).parent.glob("*.py"))
    names = set(re.findall(r"visit\.(?:get|all|need|number|date)\(\"(\w+)\"", source))
    fields = dict.fromkeys(names, junk)
    for path in paths(Page, id):
        assert site.http.get(site.base + path, params=fields).status_code != 500, path
    for path in paths(Action, id):
        response = site.http.post(site.base + path, data=fields, headers={"X-CSRF": csrf})
        assert response.status_code != 500 and "its log says where" not in response.text, path


def test_a_team_signs_in_with_a_token(served):
    stranger = Site(f"{served.url}/ui")
    for path in paths(Page):
        assert stranger.get(path, 401).select_one("input[name=token]")
    assert "does not know" in parsed(stranger.http.post(f"{stranger.base}/sign-in", data={"token": "x"})).text
    token = served.token()
    elsewhere = stranger.http.post(
        f"{stranger.base}/sign-in", data={"token": token}, headers={"Origin": "http://x.test"}
    )
    assert elsewhere.status_code == 403
    site = signed_in(served, token)
    assert token not in str(site.get("/"))
    assert site.http.post(f"{served.url}/v1/status", json={}).status_code == 401  # The cookie opens only the page.
    assert site.http.get(f"{site.base}/", headers={"Host": "x.test"}).status_code == 421
    site.post("/sign-out", 401)


@pytest.mark.slow
def test_no_page_or_action_reaches_another_owner(served):
    ada, bo = served.token("ada"), served.token("bo")
    id = served.call(ada, "remember", title=SECRET)["id"]
    served.call(ada, "record", session="s", turns=[{"speaker": "user", "text": SECRET}])
    turn = served.call(ada, "read", id="s")["turns"][0]["id"]
    served.call(bo, "remember", title="The vault is in the cellar")
    site, before = signed_in(served, bo), served.call(ada, "history", id=id)
    site.http.cookies.set("cingulum_owner", "ada")
    site.post("/owner", 403, owner="ada")
    for named in (id, turn, "s"):
        fields = {"q": "vault", "id": named, "memory": named, "turn": turn, "session": "s", "csrf": site.csrf}
        answers = [site.http.get(site.base + path, params=fields) for path in paths(Page, named)]
        answers += [site.http.post(site.base + path, data=fields) for path in paths(Action, named)]
        for answer in answers:
            assert "marzipan" not in answer.text and str(served.folder) not in answer.text, answer.url
    assert served.call(ada, "history", id=id) == before
    assert "marzipan" in signed_in(served, ada).get("/", q="vault").text


@pytest.mark.parametrize("role", ["reader", "agent"])
def test_only_a_person_changes_anything(served, role):
    id = served.call(served.token(), "remember", title=SECRET)["id"]
    site = signed_in(served, served.token(role=role))
    page = site.get(f"/memories/{id}")
    assert "marzipan" in page.text and not page.select("main form[method=post]")
    for path in paths(Action, id):
        site.post(path, 403)


def test_a_member_opens_their_organisation(served):
    token = served.token("ada", organisations=["acme"])
    id = served.call(token, "remember", {"Cingulum-Owner": "acme"}, title=SECRET)["id"]
    site = signed_in(served, token)
    own_form = site.csrf
    assert "marzipan" in site.post("/owner", owner="acme").text
    site.post(f"/memories/{id}/forget", 403, csrf=own_form)
    site.post(f"/memories/{id}/forget")
    assert served.call(token, "history", {"Cingulum-Owner": "acme"}, id=id)[-1]["actor"] == "person:ada"


def test_erasing_a_conversation_names_what_was_left_but_no_path_of_the_server(served, monkeypatch):
    token = served.token()
    served.call(token, "record", session="s", turns=[{"speaker": "user", "text": SECRET}])
    monkeypatch.setattr("cingulum.brain.Brain._purge_files", lambda *_: [f"{served.folder}/locked.md"])
    said = signed_in(served, token).post("/conversation/erase", id="s", sure="yes").select_one("#said").text
    assert "locked.md" in said and str(served.folder) not in said
