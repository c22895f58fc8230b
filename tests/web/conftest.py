import os

import pytest
from sites import chromium, chromium_path, local_site

import cingulum
from cingulum.toolbox import heartbeat


@pytest.fixture(autouse=True)
def _no_timed_work(monkeypatch):
    """Or a slow test's brain would go to sleep under it."""
    monkeypatch.setattr(heartbeat, "FIRST_SECONDS", 3600)


@pytest.fixture
def site(embedder):
    """The page of the brain that the `brain` fixture opens."""
    with local_site(lambda: cingulum.open(embedder=embedder, actor="person")) as site:
        yield site


@pytest.fixture(scope="package")
def browser():
    if not chromium_path():
        (pytest.fail if os.environ.get("CINGULUM_TEST_SERVICES") else pytest.skip)("chromium is not on the PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def tab(browser, site):
    """Use as `tab.goto("review")`. A script error, a breach of the policy or an outside request fails."""
    context, faults = browser.new_context(base_url=f"{site.base}/"), []
    context.set_default_timeout(60_000)
    tab = context.new_page()
    tab.on("pageerror", faults.append)
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    tab.on("console", lambda line: line.type == "error" and "status of 4" not in line.text and faults.append(line.text))
    tab.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    yield tab
    context.close()
    assert not faults
