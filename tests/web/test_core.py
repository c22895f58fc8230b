from sites import HOSTILE, signed_in

from cingulum.recall.pack import tokens

IDENTITY = "text:identity.md"
KEY = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def form(site):
    return site.get("/core").select_one("#editors")


def typed(page, name):
    return page.find("textarea", {"name": name}).text.removeprefix("\n")


def test_a_save_goes_to_the_files_with_plain_line_ends(site, brain, folder):
    text = f"You are Ada.\r\n</textarea>{HOSTILE}"
    page = site.submit(form(site), **{IDENTITY: text}, name="Café notes", text="I like tea.")
    assert (folder / "identity.md").read_bytes() == text.replace("\r", "").encode() + b"\n"
    assert (folder / "core/cafe-notes.md").read_text() == "I like tea.\n"
    assert typed(page, IDENTITY) == brain.core.identity()
    assert page.select_one("#cost").text == f"{tokens(brain.core.text())} tokens"
    assert "Nothing had changed" in site.submit(form(site), **{IDENTITY: text}).select_one("#said").text


def test_a_file_keeps_its_name_its_line_ends_and_its_link(site, brain, folder, tmp_path):
    (kept := tmp_path / "elsewhere.md").write_bytes(b"One\r\nTwo\r\n")
    (folder / "core").mkdir(exist_ok=True)
    (folder / "core/My Notes.MD").symlink_to(kept)
    site.submit(form(site), **{"text:core/My Notes.MD": "One\nThree"})
    assert kept.read_bytes() == b"One\r\nThree\r\n" and brain.core.documents() == {"My Notes": "One\nThree"}


def test_an_emptied_document_is_gone_from_the_record_too(site, brain, folder):
    brain.core.write("diet", "No meat.")
    (folder / "core").mkdir(exist_ok=True)
    (folder / "core/diet.md").write_text("No fish.")
    site.submit(form(site), **{"text:core/diet.md": " "})
    assert not brain.core.documents() and not (folder / "core/diet.md").exists()


def test_a_stale_form_overwrites_nothing_until_it_is_sent_again(site, brain, folder):
    old = form(site)
    (folder / "identity.md").write_text("Newer.")
    site.submit(old, name="diet", text="No meat.")
    page = site.submit(old, 409, **{IDENTITY: "Mine."})
    assert brain.core.identity() == page.select_one(".newer").text == "Newer." and typed(page, IDENTITY) == "Mine."
    site.submit(page.select_one("#editors"))
    assert brain.core.identity() == "Mine."


def test_secrets_are_left_out_and_the_person_is_told(site, folder):
    page = site.submit(form(site), **{IDENTITY: f"Push with {KEY}."})
    assert "no secret is kept" in page.select_one("#said").text
    assert KEY not in str(page) + (folder / "identity.md").read_text()


def test_a_bad_name_loses_nothing_typed(site, brain, folder):
    site.submit(form(site), name="diet", text="No meat.")
    for name, status in (("", 400), ("Identity", 400), ("x" * 99, 400), ("Diet", 409)):
        page = site.submit(form(site), status, name=name, text=HOSTILE)
        assert typed(page, "text") == HOSTILE and page.select_one("[name=name]")["value"] == name
    empty = form(site).find("input", {"name": "stamp:identity.md"})["value"]
    for file in ("../out.md", "core/../out.md", "config.toml", "core/identity.md"):
        site.post("/core", 400, file=file, **{f"text:{file}": "Hi", f"stamp:{file}": empty})
    assert brain.core.text() == "No meat." and not list(folder.parent.rglob("out.md"))


def test_a_file_that_cannot_be_read_says_so_and_the_rest_works(site, brain, folder):
    (folder / "identity.md").write_text("x" * 2_000_000)
    page = site.submit(form(site), name="diet", text="No meat.")
    assert "over the limit" in page.text and brain.core.documents() == {"diet": "No meat."}


def test_pinned_memories_of_every_scope_are_listed_and_unpinned(site, brain):
    id = brain.remember(f"Money is in cents {HOSTILE}", scope="shop", origin="person").id
    brain.review.pin(id)
    page = site.submit(site.get("/core").select_one("#pinned form"))
    assert not brain.get(id).pinned
    site.submit(page.select_one("#undo"))
    assert brain.get(id).pinned


def test_on_a_server_it_is_kept_in_the_owners_record(served):
    token = served.token()
    site = signed_in(served, token)
    old = form(site)
    page = site.submit(old, **{IDENTITY: "You are Ada."})
    site.submit(old, 409, **{IDENTITY: "You are Bea."})
    assert served.call(token, "core.identity") == "You are Ada." and not list(served.folder.rglob("identity.md"))
    assert str(served.folder) not in str(page)
    assert "You are Ada" not in signed_in(served, served.token("bob")).get("/core").text
    read = signed_in(served, served.token(role="reader")).get("/core")
    assert "You are Ada" in read.text and not read.select("textarea")


def test_typed_text_is_marked_until_it_is_saved(tab, brain):
    from playwright.sync_api import expect

    tab.goto("core")
    tab.get_by_role("textbox", name="Identity").fill("You are Ada.\nBe brief.")
    expect(tab.locator("#unsaved")).to_be_visible()
    tab.get_by_role("button", name="Save").click()
    expect(tab.locator("#said")).to_have_text("Saved.")
    expect(tab.locator("#unsaved")).to_be_hidden()
    assert brain.core.identity() == "You are Ada.\nBe brief."
