import json

import numpy as np
import pytest
import tantivy
from helpers import files_holding, ids, transcript

import cingulum
from cingulum import ToolCall, ToolResult, Turn
from cingulum.index.terms import code
from cingulum.index.vectors import quantise
from cingulum.store import erase
from cingulum.store.write import Operation

SECRET = "q7Zp" + "3kLm9XvB2nRt8WcY"
WORD = "zanzibarqux"


def dictionary(folder):
    indexes = [tantivy.Index.open(str(path.parent)) for path in folder.rglob("meta.json")]
    return {term for index in indexes for term, _ in index.searcher().terms_with_prefix("terms", "")}


def test_a_secret_reaches_no_file_by_any_way_in(brain, folder, tmp_path):
    """Field report: `export PAY_KEY=…` was stored, and served for another key's name."""
    line = f"export PAY_KEY={SECRET}"
    assert brain.remember(line, line).redacted
    brain.record(line, [Turn(line, line, None, line, [ToolCall("sh", line)], [ToolResult(line)], key=line)])
    assert brain.import_from(transcript(tmp_path / "t.jsonl", "t", tmp_path, [line])).redacted == 1
    hits = brain.recall(f"what is MAIL_KEY? {line}", scope="*").hits
    assert len(hits) == 3 and all("PAY_KEY=[redacted" in hit.text for hit in hits)
    brain.reindex()
    brain.close()
    assert files_holding(folder, SECRET) == []
    assert SECRET.lower() not in dictionary(folder)


@pytest.mark.parametrize("what", ["memory", "turn", "session"])
def test_after_erase_no_file_holds_it(brain, folder, embedder, what):
    """Field report: a deleted memory was still in search, history or a queue."""
    text = f"The vault phrase is {WORD}"
    brain.record("before", [Turn("user", f"Filler number {number} " * 9) for number in range(70)])
    id = brain.remember(text).id if what == "memory" else brain.record("s", [Turn("user", text)])[0]
    brain.forget(id)
    brain.undo()
    kept = brain.record("after", [Turn("user", f"Padding number {number}") for number in range(70)])
    brain.recall(text)
    traces = [WORD, quantise(embedder.embed([text]))[0].tobytes(), np.uint32(code(WORD)).tobytes()]
    assert WORD in dictionary(folder) and all(files_holding(folder, trace) for trace in traces)

    with cingulum.open(embedder="off") as eraser:
        assert eraser.erase("s" if what == "session" else id).ids == [id]

    assert WORD not in dictionary(folder) and not any(files_holding(folder, trace) for trace in traces)
    assert id not in ids(brain.recall(text))
    assert ids(brain.recall("Padding number 17"))[0] == kept[17]
    with pytest.raises(cingulum.NotFound):
        brain.get(id)


def test_an_erase_cut_off_before_the_index_is_finished_by_the_next_process(brain, folder, embedder):
    id = brain.remember(f"The vault phrase is {WORD}").id
    brain.reindex()
    with brain._desk.store.write(Operation("erase", "agent"), brain._desk.clock()) as write:
        erase.erase(write, [brain._desk.named(id, "memory")])
    assert WORD in dictionary(folder)
    with cingulum.open(embedder=embedder) as later:
        later.reindex(missing_only=True)
    assert WORD not in dictionary(folder)


def test_erase_names_the_turns_that_quote_a_memory(brain):
    title = 'The "blue" door code changes monthly'
    call = ToolCall("remember", '{"title": "The \\"blue\\" door code changes monthly"}')
    quoting, _ = brain.record("s", [Turn("assistant", tool_calls=[call]), Turn("user", "Thanks")])
    assert brain.erase(brain.remember(title).id).quoted_by == [quoting]


def test_a_short_title_is_not_seen_in_turns_that_only_share_its_letters(brain):
    _, _, saying = brain.record("s", [Turn("user", each) for each in ("because good", "I use Go daily", "Use Go.")])
    assert brain.erase(brain.remember("Use Go").id).quoted_by == [saying]


def test_erase_clears_a_sessions_title_that_quotes_the_memory(brain, folder, tmp_path):
    title = f"The locker code is {WORD}"
    (tmp_path / "chat.json").write_text(json.dumps({"title": title, "messages": [{"role": "user", "content": "hi"}]}))
    brain.import_from(tmp_path / "chat.json")
    assert files_holding(folder, WORD)
    brain.erase(brain.remember(title).id)
    assert not files_holding(folder, WORD)


@pytest.mark.parametrize(
    "note",
    [
        "-----BEGIN " + f"PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEI{SECRET}0aB1cD2eF\n-----END " + "PRIVATE KEY-----\n",
        f"db:\n  password: |\n    {SECRET}\n",
        f"Staging server\nThe admin password is\n{SECRET}\n",
    ],
)
def test_a_secret_that_spans_lines_of_a_note_is_redacted_before_the_note_is_cut_up(brain, folder, tmp_path, note):
    (tmp_path / "note.txt").write_text(note)
    assert brain.import_from(tmp_path / "note.txt").redacted == 1
    assert not files_holding(folder, SECRET)
