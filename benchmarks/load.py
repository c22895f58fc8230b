"""A server under load on loopback, set beside the same recalls in process.

python -m benchmarks.load DATA [--owners 1000] [--clients 32] [--recalls 2000] [--open 200]
"""

import asyncio
import json
import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles

from benchmarks import corpus
from benchmarks.brains import arguments
from benchmarks.cache import CACHE, CachedEmbedder
from cingulum import Turn
from cingulum.settings import ServerSettings
from cingulum.store import tokens
from cingulum.tenants import Tenants

MEMORIES, TURNS = 3, 40
# Owners draw on this many texts, so that few are embedded.
TEXTS = 2000
# Both sides run in this many alternating parts, so that a machine that slows down slows both.
PARTS = 4
PATIENCE_SECONDS = 60


def build(data: Path, count: int) -> tuple[Path, dict]:
    """The server's folder, kept between runs, and each owner's token and ids."""
    folder = CACHE / "load" / str(count)
    if not (folder / "owners.json").exists():
        shutil.rmtree(folder, ignore_errors=True)
        texts, chance, owners = list(corpus.texts(data, TEXTS)), random.Random(0), {}
        with Tenants(folder, CachedEmbedder()) as tenants:
            for name in (f"owner-{number}" for number in range(count)):
                own = chance.sample(texts, MEMORIES + TURNS)
                with tenants.using(name, actor="agent") as brain:
                    ids = [brain.remember(text[:100]).id for text in own[:MEMORIES]]
                    ids += brain.record("talk", [Turn("user", text) for text in own[MEMORIES:]])
                    brain.reindex(missing_only=True)
                owners[name] = {"token": tokens.create(tenants.database, name, "agent")[1], "ids": ids}
        (folder / "owners.json").write_text(json.dumps(owners))
    return folder, json.loads((folder / "owners.json").read_text())


def in_process(tenants: Tenants, work: list, threads: int) -> float:
    def recall(each):
        with tenants.using(each[0], actor="agent") as brain:
            brain.recall(each[1])

    started = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(recall, work))
    return time.perf_counter() - started


async def over_http(port: int, work: list, owners: dict, clients: int, waits: list, errors: list) -> float:
    """Bare sockets, since the clients share the server's cores. Every hit must be the asking owner's."""
    left = iter(work)

    async def ask(reader, writer, owner, query):
        body = json.dumps({"query": query}).encode()
        head = f"POST /v1/recall HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nAuthorization: Bearer {owners[owner]['token']}"
        writer.write(f"{head}\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
        status, _, headers = (await reader.readuntil(b"\r\n\r\n")).lower().partition(b"\r\n")
        found = json.loads(await reader.readexactly(int(headers.partition(b"content-length:")[2].split()[0])))
        if b" 200 " not in status or found["degraded"] or not found["hits"]:
            errors.append(f"{status.decode()}: {found.get('degraded', found)}")
        elif not {hit["id"] for hit in found["hits"]} <= set(owners[owner]["ids"]):
            errors.append("another owner's hit")

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for each in left:
            began = time.perf_counter()
            await asyncio.wait_for(ask(reader, writer, *each), PATIENCE_SECONDS)
            waits.append(time.perf_counter() - began)
        writer.close()

    started = time.perf_counter()
    await asyncio.gather(*(client() for _ in range(clients)))
    return time.perf_counter() - started


def footprint(pid: int) -> str:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    files = len(list(Path(f"/proc/{pid}/fd").iterdir()))
    return f"{int(status['VmRSS'].split()[0]) / 1024:.0f} MB, {files} descriptors, {int(status['Threads'])} threads"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--owners", type=int, default=1000)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--recalls", type=int, default=2000)
    parser.add_argument("--open", type=int, default=ServerSettings().open_brains, help="server.open_brains")
    given = parser.parse_args()
    folder, owners = build(given.data, given.owners)
    (folder / "config.toml").write_text(f"[server]\nopen_brains = {given.open}\n")
    chance, queries, names = random.Random(1), corpus.queries(given.data), list(owners)

    def some(who):
        return [(owner, chance.choice(queries)) for owner in who]

    # Every owner in turn, in a new order each time round, which is about the worst case for the open brains.
    turns = [name for _ in range(given.recalls // len(names) + 1) for name in chance.sample(names, len(names))]
    size = given.recalls // PARTS
    parts = [some(turns[at * size : (at + 1) * size]) for at in range(PARTS)]
    warm_up, waits, errors, ours, theirs = some(chance.sample(names, min(given.open, len(names)))), [], [], [], []
    command = [Path(sys.executable).with_name("cingulum"), "serve", "--brain", folder, "--port", "0", "-q"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, Tenants(folder) as tenants:
        try:
            port = int(server.stdout.readline().rpartition(":")[2].strip("/. \n"))
            asyncio.run(over_http(port, warm_up, owners, given.clients, [], errors))
            in_process(tenants, warm_up, os.cpu_count())
            # The baseline has whichever number of threads serves it best.
            counts = (1, os.cpu_count(), tenants.settings.server.threads)
            trials = {count: in_process(tenants, some(chance.choices(names, k=100)), count) for count in counts}
            threads = min(trials, key=trials.get)
            print(f"Server after warm-up: {footprint(server.pid)}")
            for number, part in enumerate(parts, 1):
                ours.append(in_process(tenants, part, threads))
                theirs.append(asyncio.run(over_http(port, part, owners, given.clients, waits, errors)))
                print(f"Server after {number * size:,} recalls: {footprint(server.pid)}")
        finally:
            server.terminate()
    cuts = quantiles(waits, n=100)
    print(f"{len(names):,} owners, {given.open:,} open, {given.clients} clients: {len(errors)} errors", *errors[:3])
    print(f"In process, on {threads} thread(s): {len(waits) / sum(ours):.0f} recalls a second")
    print(f"Over HTTP: {len(waits) / sum(theirs):.0f} a second, p50 {cuts[49]:.2f} s, p99 {cuts[98]:.2f} s")
    print(f"Share: {sum(ours) / sum(theirs):.0%}")
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()
