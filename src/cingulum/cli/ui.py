"""`cingulum ui`."""

import html
import signal
import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cingulum import settings
from cingulum.cli.common import brain_option, note
from cingulum.cli.places import require_brain
from cingulum.errors import Error, InvalidInput

if TYPE_CHECKING:
    from cingulum.web.local import LocalPage


@click.command()
@click.option("--port", default=0, type=click.IntRange(0, 65535), help="0 takes any that is free.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@brain_option
def ui(port: int, no_browser: bool, brain: str | None) -> None:
    """Search, review and correct the brain in a web page."""
    from cingulum.opening import open
    from cingulum.remote.address import is_address
    from cingulum.web.local import LocalPage

    if is_address(location := brain or settings.default_location()):
        raise InvalidInput(f"this brain is on a server, which has the page itself: {location.rstrip('/')}/ui/")
    require_brain(brain)
    page = LocalPage(lambda: open(brain, actor="person"), port)
    with page.using():  # A brain that cannot be opened fails here, and not in the browser.
        pass
    # uvicorn raises the signal again once it has stopped, which would end the process with the brain open.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: page.stop())
    print(page.address, flush=True)
    note("Whoever has this address can read and change your brain. Ctrl-C ends it.")
    threading.Thread(target=_warm_up, args=(page,), daemon=True).start()
    # Other users of the machine can read a browser's arguments, so it is given a private file that leads on.
    with tempfile.TemporaryDirectory(prefix="cingulum-") as folder:
        if not no_browser:
            lead, address = Path(folder, "open.html"), html.escape(page.address)
            lead.write_text(f'<meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Cingulum</a>')
            threading.Thread(target=webbrowser.open, args=(lead.as_uri(),), daemon=True).start()
        page.run()


def _warm_up(page: "LocalPage") -> None:
    with suppress(Error), page.using() as brain:  # The first search says what is wrong.
        if embedder := brain._desk.embedder:
            embedder.embed(["ready"], query=True)


COMMANDS = [ui]
