import gzip
import itertools
import socket
import time

import pytest

import cingulum
from cingulum.sources import fetching

RSS = '<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>{}</channel></rss>'
ITEM = "<item><guid>{0}</guid><link>{0}</link><title>{1}</title><description><![CDATA[{2}]]></description></item>"
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>
<entry><id>1</id><title>Version 2 is out today</title>
<updated>2021-03-04T05:06:00Z</updated><content type="text">Use a &lt;b&gt; tag.</content></entry></feed>"""
PAGE = """<html><head><title>Hours</title><script src="/app.js">var x</script></head><body><nav>Home</nav>
<p>The office opens at <a href="/map">{}</a>.</p><img src="/a.png"><p style="display: none">Unseen</p></body></html>"""


def texts(brain):
    return sorted(each.text for each in brain.memories())


@pytest.mark.parametrize("validator", ["ETag", "Last_Modified", "Other"])
def test_a_page_is_read_as_text_and_only_when_it_has_changed(own, sites, validator):
    site = sites()
    source = own.sources.add(site.put("/", PAGE.format("nine"), **{validator: "Mon, 01 Mar 2021 00:00:00 GMT"})).id
    own.sources.pull(source)
    assert texts(own) == ["Hours: The office opens at nine."]
    assert (again := own.sources.pull(source)).read == 0 and not again.operation
    assert site.requests == [("/", 200), ("/", 200 if validator == "Other" else 304)]
    site.put("/", PAGE.format("ten"))
    assert own.sources.pull(source).replaced == 1


def test_a_feeds_entries_are_kept_when_they_roll_off(own, sites):
    site = sites()
    first, second = (ITEM.format(f"{site.url}/{name}", name, f"<p>{name} has <b>shipped</b></p>") for name in "AB")
    own.sources.pull(source := own.sources.add(site.put("/rss", RSS.format(first), "application/rss+xml")).id)
    site.put("/rss", RSS.format(second), "text/html")
    own.sources.pull(source)
    assert texts(own) == ["A: A has **shipped**", "B: B has **shipped**"] and site.requests == [("/rss", 200)] * 2
    own.sources.pull(own.sources.add(site.put("/atom", ATOM, "application/atom+xml"), scope="x").id)
    entry = own.memories(scope="x")[-1]
    assert (entry.title, entry.body, entry.at.year) == ("Version 2 is out today", "Use a <b> tag.", 2021)


def test_a_redirect_is_followed_only_on_the_same_host(own, sites):
    site, other = sites(), sites()
    site.put("/new", PAGE.format("nine"))
    site.pages["/"] = 301, {"Location": "/new"}, b""
    source = own.sources.add(site.url + "/").id
    assert own.sources.pull(source).added == 1
    for target in (other.put("/", "<p>Private</p>"), f"http://localhost:{site.server_port}/new", "/"):
        site.pages["/"] = 302, {"Location": target}, b""
        with pytest.raises(cingulum.Error, match="redirects"):
            own.sources.pull(source)
    assert not other.requests and site.requests.count(("/new", 200)) == 1


def test_a_redirect_does_not_look_the_name_up_again(own, sites, monkeypatch):
    site, asked, real = sites(), [], socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest: asked.append(host) or real("127.0.0.1", *rest))
    site.put("/new", PAGE.format("nine"))
    site.pages["/"] = 301, {"Location": "/new"}, b""
    source = own.sources.add(f"http://localhost:{site.server_port}/").id
    assert own.sources.pull(source).added == 1 and asked == ["localhost", "127.0.0.1"]


def drip():
    for _ in range(100):
        time.sleep(0.05)
        yield b"<p>More</p>"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, {}, b"<p>Oops</p>"), "status 500"),
        ((200, {"Content-Type": "image/png"}, b"\x89PNG"), "not a feed"),
        ((200, {}, b"<html><script>render()</script></html>"), "no text"),
        ((200, {}, RSS.encode()[:50]), "cannot be read"),
        ((200, {"Content-Length": "999"}, b"<p>The office"), "cannot be fetched"),
        ((200, {}, itertools.repeat(b"x" * 100_000, 100)), "over the limit"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 6_000_000)), "over the limit"),
        ((200, {}, drip()), "did not answer in full"),
    ],
)
def test_a_bad_answer_is_a_failure_and_changes_nothing(own, sites, monkeypatch, answer, cause):
    site = sites()
    own.sources.pull(source := own.sources.add(site.put("/", PAGE.format("nine"))).id)
    site.pages["/"] = answer
    if "in full" in cause:
        monkeypatch.setattr(fetching, "SECONDS", 0.3)
    with pytest.raises(cingulum.Error, match=cause):
        own.sources.pull(source)
    assert cause in own.sources.get(source).failure and len(texts(own)) == 1


@pytest.mark.parametrize(
    "body",
    [
        ATOM.replace("Version 2 is out today", "Hours").replace(
            '<content type="text">Use a &lt;b&gt; tag.</content>', '<summary>Open at nine.</summary><content src="/a"/>'
        ),
        RSS.format("<item><title>Hours</title><description>Open at &#55357;&#xDE00;nine.</description></item>"),
        '<html xmlns:atom="http://www.w3.org/2005/Atom"><title>Hours</title><p>Open at nine.</p></html>',
        "<title>Hours</title><width>Open</width> at nine.",
    ],
)
def test_text_is_found_in_markup_that_misleads_the_feed_parser(own, sites, body):
    own.sources.pull(own.sources.add(sites().put("/", body)).id)
    assert texts(own) == ["Hours: Open at nine."]


def test_markup_that_a_parser_fails_on_is_named(own, sites):
    site, broken = sites(), RSS.format("<item><title>A</title><description>&#99999999999;</description></item>")
    with pytest.raises(cingulum.Error, match="a feed that cannot be read"):
        own.sources.pull(own.sources.add(site.put("/broken", broken)).id)
    with pytest.raises(cingulum.Error, match="has HTML that cannot be read"):
        own.sources.pull(own.sources.add(site.put("/odd", "<html><![odd]></html>")).id)
