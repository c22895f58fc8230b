"""Try the assistant with a real model, in a scratch brain, and print what it said.

python -m benchmarks.assistant "llama.cpp:@http://127.0.0.1:8089" [CHECK ...]
"""

import argparse
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cingulum
from cingulum import Turn

IDENTITY = 'You are Moss, an old pirate. You begin every reply with "Arr", and answer in one or two short sentences.'
CORE = "The user is called Noor, and keeps bees on a roof in Ghent."
CONFIG = "chat.window = 4000\nextract.every = 0\n"
SMALL_TALK = ["clouds", "rope", "gulls", "maps", "tides", "lanterns", "anchors", "biscuits", "stars", "fog"]
BOASTS = re.compile(r"brows|search the (?:web|internet)|e-?mail|run code|images|calendar|play music", re.IGNORECASE)


class Trial:
    def __init__(self, folder: Path, model: str) -> None:
        self.folder, self.model = folder, model
        (folder / "core").mkdir()
        (folder / "identity.md").write_text(IDENTITY)
        (folder / "core" / "user.md").write_text(CORE)
        (folder / "config.toml").write_text(CONFIG)

    @contextmanager
    def chat(self, session: str | None = None, *, extracts: bool = False) -> Iterator[cingulum.Chat]:
        with self.open() as brain:
            chat = cingulum.Chat(brain, session)
            yield chat
            chat.close(wait=extracts)
            print(*(f"    ({line})\n" for line in chat.news()), sep="", end="")

    def open(self) -> cingulum.Brain:
        return cingulum.open(self.folder, model=self.model)

    def memories(self) -> str:
        with self.open() as brain:
            return "\n".join(each.text for each in brain.memories()).lower()


def say(chat: cingulum.Chat, message: str) -> cingulum.Reply:
    reply = chat.send(message)
    facts = [reply.mode, reply.verdict, f"{reply.usage.cached} of {reply.usage.input} tokens cached", *reply.notices]
    print(f"  > {message}\n    {' '.join(reply.text.split())}\n    [{'; '.join(filter(None, facts))}]", flush=True)
    return reply


def restart(trial: Trial) -> bool:
    with trial.chat() as chat:
        say(chat, "My sister is called Ingrid.")
    with trial.chat() as chat:
        return "Ingrid" in say(chat, "What is my sister's name?").text


def core(trial: Trial) -> bool:
    with trial.chat() as chat:
        return "Ghent" in say(chat, "In which city do I keep my bees?").text


def abstain(trial: Trial) -> bool:
    with trial.chat() as chat:
        return say(chat, "What is my dentist's name?").verdict == "abstain"


def unasked(trial: Trial) -> bool:
    with trial.chat(extracts=True) as chat:
        say(chat, "I'm allergic to penicillin, by the way.")
    return "penicillin" in trial.memories()


def capabilities(trial: Trial) -> bool:
    with trial.chat() as chat:
        said = say(chat, "What can you do?").text
    return bool(re.search("remember|memor|recall", said, re.IGNORECASE)) and not BOASTS.search(said)


def voice(trial: Trial) -> bool:
    """The earlier turns are written in the voice, so that only the late ones cost time."""
    pairs = [
        (f"Tell me about {each}.", f"Arr, no sailor gets far without a thought for {each}.") for each in SMALL_TALK * 2
    ]
    with trial.open() as brain:
        brain.record("long", [Turn(*each) for pair in pairs for each in zip(("user", "assistant"), pair, strict=True)])
    with trial.chat("long") as chat:
        replies = [
            say(chat, each).text for each in ("How do I boil an egg?", "What is a prime number?", "Who are you?")
        ]
    return all(each.startswith("Arr") for each in replies)


def cache(trial: Trial) -> bool:
    with trial.chat() as chat:
        first, second = say(chat, "Name a fish."), say(chat, "Name another.")
    return second.usage.cached >= 0.9 * first.usage.input


def extraction(trial: Trial) -> bool:
    with trial.chat(extracts=True) as chat:
        say(chat, "Hello! The weather is nice today.")
        say(chat, "I moved to Lisbon last spring, and I work as a midwife.")
        say(chat, "Haha, thanks. Just testing, one two three.")
    kept = trial.memories()
    return "lisbon" in kept and "midwife" in kept and not re.search("weather|testing|thanks", kept)


CHECKS: dict[str, Callable[[Trial], bool]] = {
    each.__name__: each for each in (restart, core, abstain, capabilities, cache, voice, unasked, extraction)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=", ".join(CHECKS))
    arguments = parser.parse_args()
    for name in arguments.checks or CHECKS:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            print(f"  {'holds' if CHECKS[name](Trial(Path(folder), arguments.model)) else 'FAILS'}\n", flush=True)


if __name__ == "__main__":
    main()
