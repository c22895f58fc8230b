"""A streamed reply, as a terminal emulator shows it in the end."""

import io
from concurrent.futures import Future

import pytest
from doors.screens import Emulator
from rich.console import Console

from cingulum.chat.reply import Reply
from cingulum.cli.talk.screen import Screen, Stream
from cingulum.records import Piece, Usage

LONG = "\n\n".join(
    [
        "# Plan",
        *(f"Paragraph {n} has **bold** words, and enough others that it wraps round the edge." for n in range(5)),
        "\n\n".join(f"{n}. step {n}" for n in range(1, 13)),
        "```python\n" + "\n\n".join(f"value_{n} = {n}" for n in range(15)) + "\n```",
        "| name | size |\n|---|---|\n" + "\n".join(f"| row {n} | {'wide' * n} |" for n in range(16)),
        "The end.",
    ]
)


def drawn(draw):
    """What is on a small screen and above it, and the bytes that put it there."""
    screen, emulator = Screen(), Emulator(60, 12)
    screen.console = Console(file=io.StringIO(), force_terminal=True, width=60, height=12, _environ={"TERM": "xterm"})
    draw(screen)
    raw = screen.console.file.getvalue()
    emulator.feed(raw.replace("\n", "\r\n").encode())
    return emulator.text(), raw


def streamed(pieces, final):
    def draw(screen):
        with Stream(screen) as stream:
            for number, piece in enumerate(pieces):
                stream.take(piece)
                if number % 8 == 0:
                    stream._live.refresh()
            stream.finish(Reply(text=final, mode="chat", model="m", usage=Usage(), _audit=Future()))

    return drawn(draw)


def bits(text, size=7):
    return [Piece("text", text[start : start + size]) for start in range(0, len(text), size)]


@pytest.mark.parametrize("size", [5, 300])
def test_a_reply_many_screens_long_ends_as_if_it_had_been_printed_whole(size):
    shown, _ = streamed(bits(LONG, size), LONG)
    assert shown == drawn(lambda screen: screen.markdown(LONG))[0]
    assert "**" not in shown and "…" not in shown and shown.count("value_7 = 7") == 1


def test_the_final_text_takes_the_place_of_what_was_streamed():
    pieces = [*bits("Let me look."), Piece("tool", "recall tea"), *bits("Wrong."), Piece("restart"), *bits("Free [9].")]
    for final in ("Free.", "Let me look.\n\nFree."):
        assert streamed(pieces, final)[0] == "Let me look.\n\n  → recall tea\n\nFree."
    shown, _ = streamed(bits(f"Dead [9].\n\n{LONG}"), f"Dead.\n\n{LONG}")
    assert shown.partition("As it stands:\n\n")[2].startswith("Dead.\n\n")


def test_no_escape_code_or_live_link_gets_through_and_no_word_is_lost():
    odd = "\x1b]0;title\x07 \x9b2J [red]a[/red]"
    text = f"{odd} [docs](https://example.org) &#x202e; List<String>\nnext line\n\n[1]: https://example.com/source"
    shown, raw = streamed([*(Piece(kind, odd) for kind in ("memory", "thinking", "notice")), *bits(text, 1)], text)
    assert not any(code in raw for code in ("\x1b]", "\x07", "\x9b", "\u202e"))
    assert shown.count("[red]a[/red]") == 4 and "\nnext line" in shown
    assert all(words in shown for words in ("(https://example.org)", "List<String>", "[1]: https://example.com/source"))
