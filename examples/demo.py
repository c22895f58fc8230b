"""Import a made-up history into a scratch brain, keep two facts, and find both again in other words."""

import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

STEPS = [
    "import history",
    'remember "Money is stored as integer cents" --body "Floats lost a cent on refunds"',
    'remember "Never deploy on a Friday" --body "Nobody is on call at the weekend"',
    'recall "how do we represent prices?" --limit 1 --explain',
    'recall "why were buyers sent duplicate messages?" --scope shop --limit 2',
    'recall "when is my vacation?" --scope shop --limit 1',
    "show duplicate-emails",
]

with tempfile.TemporaryDirectory() as brain:
    shutil.copytree(Path(__file__).with_name("history"), Path(brain, "history"))
    for step in STEPS:
        print(f"\n$ cingulum {step}", flush=True)
        command = [sys.executable, "-m", "cingulum", "--brain", brain, *shlex.split(step)]
        subprocess.run(command, cwd=brain, check=True)
