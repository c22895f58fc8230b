"""The web page over real HTTP, and in a real browser."""

import json
import re
import shutil
import ssl
import threading
from contextlib import contextmanager

import httpx2
from bs4 import BeautifulSoup

from cingulum.web.local import LocalPage

HOSTILE = (
    """<script>alert(1)</script> <img src=x onerror=alert(1)> "'><b id=planted> ![x](//x.test/p) [y](javascript:z)"""
)
# Loading the certificates for each client takes longer than most tests.
_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def _is_planted(tag):
    return (
        tag.get("id") == "planted"
        or tag.has_attr("onerror")
        or tag.has_attr("style")
        or (tag.name == "script" and not tag.has_attr("src"))
        or tag.get("href", "").startswith("javascript")
        or "x.test" in tag.get("src", "")
    )


def parsed(response):
    page = BeautifulSoup(response.text, "html.parser")
    assert not page.find_all(_is_planted)
    return page


class Site:
    """`base` is the address that paths follow. No page that it gives has turned HOSTILE into markup."""

    def __init__(self, base):
        self.base = base
        self.http = httpx2.Client(verify=_TLS, trust_env=False, timeout=60, follow_redirects=True)

    @property
    def csrf(self):
        return re.search(r'data-csrf="([^"]*)"', self.http.get(f"{self.base}/nowhere").text)[1]

    def get(self, path, /, status=200, **query):
        return self._page(self.http.get(self.base + path, params=query or None), status)

    def post(self, path, /, status=200, **fields):
        return self._page(self.http.post(self.base + path, data={"csrf": self.csrf, **fields}), status)

    def submit(self, form, /, status=200, **changes):
        """Sends a form of a page as a browser would, with some fields changed."""
        fields = {}
        for field in form.select("input[name], textarea[name], select[name]"):
            if field.get("type") in ("checkbox", "radio") and not field.has_attr("checked"):
                continue
            chosen = (field.select_one("[selected]") or field.option) if field.name == "select" else field
            value = field.text.removeprefix("\n") if field.name == "textarea" else chosen.get("value", chosen.text)
            fields.setdefault(field["name"], []).append(value)
        address = httpx2.URL(self.base).join(form["action"])
        return self._page(self.http.post(address, data=fields | changes), status)

    def stream(self, path, /, file=None, **fields):
        sent = {"data": fields} if file is None else {"content": file, "params": fields}
        response = self.http.post(self.base + path, headers={"X-CSRF": self.csrf}, **sent)
        assert response.status_code == 200, response.text
        return [json.loads(line) for line in response.iter_lines()]

    def _page(self, response, status):
        page = parsed(response)
        assert response.status_code == status, page.select_one("#problem")
        return page


@contextmanager
def local_site(opener):
    page = LocalPage(opener)
    thread = threading.Thread(target=page.run, daemon=True)
    thread.start()
    site = Site(page.address.rstrip("/"))
    try:
        yield site
    finally:
        site.http.close()
        page.stop()
        thread.join()


def signed_in(served, token):
    site = Site(f"{served.url}/ui")
    assert site.http.post(f"{site.base}/sign-in", data={"token": token}).status_code != 401
    return site


def chromium_path():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)
        yield browser
        browser.close()
