"""Runs `cingulum` in a process of its own, forked from one that has done the imports, which take most of a second."""

import multiprocessing
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

_STREAMS = ("stdin", "stdout", "stderr")
_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        "pytest",
        "forked",
        "cingulum.cli",
        "cingulum.opening",
        "alembic.operations",
        "alembic.script",
        "onnxruntime",
        "tantivy",
    ]
)


def run(command, input="", cwd=None, timeout=120):
    with TemporaryDirectory() as folder:
        Path(folder, "stdin").write_text(input, encoding="utf-8")
        process = _context.Process(target=_main, args=(command, dict(os.environ), cwd or Path.cwd(), folder))
        process.start()
        process.join(timeout)
        if process.exitcode is None:
            process.kill()
            raise subprocess.TimeoutExpired(command, timeout)
        output = [Path(folder, name).read_text(encoding="utf-8") for name in _STREAMS[1:]]
    return subprocess.CompletedProcess(command, process.exitcode, *output)


def _main(command, environment, cwd, folder):
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    os.chdir(cwd)
    for number, name in enumerate(_STREAMS):
        opened = os.open(Path(folder, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND if number else os.O_RDONLY)
        os.dup2(opened, number)
        setattr(sys, name, os.fdopen(number, "w" if number else "r", closefd=False))
    sys.argv = command
    from cingulum.cli import main

    main()
