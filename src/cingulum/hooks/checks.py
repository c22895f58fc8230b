"""What `cingulum doctor` looks at. Each failure comes with the way to mend it."""

import json
import os
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from cingulum import opening, settings
from cingulum.brain import Brain
from cingulum.display.text import plural
from cingulum.errors import Error, Forbidden, InvalidInput, ModelUnavailable, NewerFormat, Unauthorized
from cingulum.hooks import probe, upkeep
from cingulum.hooks.clients import PROBE
from cingulum.hooks.command import PATIENCE_SECONDS
from cingulum.hooks.connect import connections, programs
from cingulum.hooks.quarters import LOG, Quarters
from cingulum.intake.health import EMBEDDER_OFF
from cingulum.mind.intentions.tact import is_quiet
from cingulum.models import hub
from cingulum.models.choice import embedder_of
from cingulum.models.hosted import is_hosted
from cingulum.remote.address import Address
from cingulum.repair import mending
from cingulum.repair.findings import MOST_NAMED, Damage
from cingulum.repair.survey import survey
from cingulum.reports import Status
from cingulum.store import postgres
from cingulum.turn.audit import check_patterns

SERVER_SECONDS = 10.0
_REACH = "Check the folder's permissions and the free space, or that the database's server runs."
_REINSTALL = "Install Cingulum again, then run `cingulum connect` for each client."


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ok: bool
    detail: str
    mend: str = ""
    file: str = ""


def damage(location: str) -> list[Damage]:
    """Found by reading alone. Of a brain on a server, only the hooks' own files are here."""
    found = [] if "://" in location and not postgres.is_address(location) else survey(location)
    quarters = _quarters(location)
    return [*found, *(upkeep.examine(quarters) if quarters else ())]


def mend(location: str) -> mending.Repaired:
    if not any(each.mend for each in damage(location)):
        return mending.Repaired()
    quarters = _quarters(location)
    with upkeep.dismissed(quarters) if quarters else nullcontext():
        if quarters and quarters.server:
            return mending.repair(quarters.home, damage(location), rebuild=False)
        return mending.repair(location, damage(location))


def examine(location: str, project: Path) -> list[Check]:
    """A damaged brain is not opened, since that would take in its files and write to it."""
    if not (found := damage(location)):
        return _trials(location, project)
    checks, counts = [], Counter[str]()
    for each in found:
        counts[each.part] += 1
        if counts[each.part] <= MOST_NAMED:
            checks.append(Check(each.part, False, f"{each.path} {each.problem}.", each.remedy, str(each.path)))
    checks += [
        Check(part, False, f"{n - MOST_NAMED:,} more are damaged.") for part, n in counts.items() if n > MOST_NAMED
    ]
    return [*checks, *_clients(project)]


def _quarters(location: str) -> Quarters | None:
    try:
        return Quarters(location)
    except InvalidInput:
        return None


def _trials(folder: str, project: Path) -> list[Check]:
    if postgres.is_address(folder):  # Hooks need a folder, whose config.toml can name the record.
        chosen = settings.load(postgres.side_folder(folder))
        return [_model(chosen.embedder), *_brain(folder, chosen)]
    try:
        quarters = Quarters(folder)
    except InvalidInput as error:
        return [Check("settings", False, str(error), "Correct --brain or CINGULUM_HOME."), *_clients(project)]
    try:
        chosen = settings.load(Path(quarters.home))
    except InvalidInput as error:
        mend = "Correct that line, or delete it to use the default."
        return [Check("settings", False, str(error), mend), *_clients(project)]
    if quarters.server:
        return [*_server(quarters, quarters.server), *_clients(project)]
    # The hook's recall comes before the look at the index, since it clears any small backlog.
    model, hook = _model(chosen.embedder), _hook(quarters)
    return [model, *_brain(Path(quarters.brain), chosen), hook, *_clients(project)]


def _brain(folder: Path | str, chosen: settings.Settings) -> Iterator[Check]:
    try:
        with opening.open(folder, actor="doctor") as brain:
            yield from _parts(brain, chosen)
            # These are read only when they are used, which is too late to learn of a slip.
            check_patterns(chosen.audit.patterns)
            is_quiet(brain.clock(), chosen.intentions.quiet)
    except InvalidInput as error:
        yield Check("settings", False, str(error), f"Correct --brain, CINGULUM_HOME or {settings.CONFIG_FILE}.")
    except (Error, OSError) as error:
        yield Check("record", False, str(error), "Upgrade Cingulum." if isinstance(error, NewerFormat) else _REACH)


def _server(quarters: Quarters, address: Address) -> Iterator[Check]:
    from cingulum.remote import logins
    from cingulum.remote.line import Line, Patience

    try:
        with Line(address, logins.token_for(address), "doctor", Patience(seconds=SERVER_SECONDS, retries=0)) as line:
            who = line.identity()
        yield Check("server", True, f"{address} runs {who.version}, and knows you as {who.owner} ({who.role}).")
        # The hook's recall comes before the look at the index, as for a folder.
        if who.role == "reader":
            yield Check("hook", True, "A reader's token cannot write, so the hooks do not work with it.")
        else:
            yield _hook(quarters)
        with opening.open(str(address), actor="doctor") as brain:
            status = brain.status()
    except Error as error:
        mend = "Check the address, the network and that the server runs. The hooks catch up afterwards."
        if isinstance(error, Unauthorized | Forbidden):
            mend = f"Get a token from the server's keeper, and run `cingulum login {address.server}`."
        yield Check("server", False, f"{error}.", mend)
        return
    held = f"It holds {_contents(status)}."
    # An embedder that is switched off is its keeper's choice, and no fault.
    faults = [line for line in status.degraded if line != EMBEDDER_OFF]
    mend = "Run `cingulum doctor` on the server." if faults else ""
    yield Check("record", not faults, " ".join([held, *status.degraded]), mend)


def _model(chosen: settings.EmbedderSettings) -> Check:
    try:
        embedder, model = embedder_of(chosen), chosen.model
    except InvalidInput as error:
        return Check("model", False, f"{error}.", "Correct embedder.model.")
    if embedder is None:
        return Check("model", True, "The embedder is switched off, so recall uses words alone.")
    was_here = hub.find_local(model)
    try:
        embedder.embed(["ready"])
    except ModelUnavailable as error:
        mend = f"Delete {was_here.graph.parent} and fetch it again" if was_here else "Go online and run `cingulum init`"
        mend = "Check its address and its key" if is_hosted(model) else mend
        return Check("model", False, f"{error}.", f'{mend}, or set embedder.model to another model or to "off".')
    return Check("model", True, f"{model} loads and embeds.")


def _parts(brain: Brain, chosen: settings.Settings) -> Iterator[Check]:
    status, files = brain.status(), brain.files.problems()
    if refused := [line for line in status.degraded if "trial write" in line]:
        yield Check("record", False, refused[0], f"End any program that keeps brain.db locked. {_REACH}")
    else:
        yield Check("record", True, f"{brain.path} holds {_contents(status)}.")
    if behind := [line for line in status.degraded if line.startswith("The index")]:
        yield Check("index", False, behind[0], "Run `cingulum reindex --missing`, or wait if an import is running.")
    else:
        yield Check("index", True, "It is up with the record.")
    if held := brain.extraction.problems():
        yield Check("extraction", False, " ".join(held), "Check the model, then run `cingulum extract --retry`.")
    if files:
        yield Check("files", False, " ".join(files), "Correct the files that are named, then run `cingulum files`.")
    else:
        yield Check("files", True, "They match the record." if chosen.files.enabled else "They are switched off.")


def _hook(quarters: Quarters) -> Check:
    look = f"Mend any failure above first. The resident's log is {quarters.path(LOG)}."
    event = json.dumps({"hook_event_name": PROBE, "session_id": probe.NAME, "cwd": os.sep})
    started = time.monotonic()
    try:
        command = [str(programs.locate(programs.HOOK)), "claude-code", "--brain", quarters.brain]
        done = subprocess.run(command, input=event.encode(), capture_output=True, timeout=2 * PATIENCE_SECONDS["probe"])
        answer = json.loads(done.stdout)
    except (Error, OSError, ValueError, subprocess.TimeoutExpired) as error:
        return Check("hook", False, f"{programs.HOOK} does not run: {error}", _REINSTALL)
    if "recalled" not in answer:
        return Check("hook", False, f"Memory is down: {answer.get('down', 'the hook gave no answer')}.", look)
    if not answer["recalled"]:
        detail = " ".join(["A turn was written, but was not recalled.", *answer["degraded"]])
        return Check("hook", False, detail, "Run `cingulum reindex`.")
    if answer["failure"]:
        return Check("hook", False, f"The trial worked, but a client's last event failed: {answer['failure']}.", look)
    detail = (
        f"A turn was written, recalled and withdrawn by process {answer['pid']} in {time.monotonic() - started:.1f} s."
    )
    return Check("hook", True, " ".join([detail, *answer["degraded"]]))


def _clients(project: Path) -> Iterator[Check]:
    found = connections(project)
    for each in found:
        yield Check(each.client, not each.problem, str(each.path), each.problem)
    if not found:
        yield Check("clients", True, "None is connected. `cingulum connect` does that.")


def _contents(status: Status) -> str:
    return f"{plural(status.memories, 'memory')} and {plural(status.turns, 'turn')}"
