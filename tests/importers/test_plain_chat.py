import json
import os
from datetime import UTC, datetime

import pytest
from importers.readers import jsonl, message, read, write

from cingulum.importers.times import Clock
from cingulum.importers.transcript import Occurrences
from cingulum.importers.values import digest
from cingulum.records import Problem

PAIR = [message("Café, please"), message("Done", "assistant")]
TABLE = 'role,content\nuser,"Café, please"\nassistant,Done\n'


@pytest.mark.parametrize(
    "content",
    [
        PAIR,
        {"messages": PAIR},
        [{"id": "a", "turns": [PAIR]}],
        {"conversations": [{"messages": PAIR}, {"messages": []}]},
        {"monday": PAIR},
        {"data": PAIR},
        jsonl(*PAIR),
        jsonl({"messages": PAIR[:1]}, {"messages": PAIR[1:]}),
        jsonl(PAIR),
        jsonl({"messages": []}, {"messages": PAIR}),
        jsonl({"prompt": "Café, please", "response": "Done"}),
        {"conversations": [{"from": "human", "value": "Café, please"}, {"from": "gpt", "value": "Done"}]},
        [{"Sender": "Human", "Body": "Café, please"}, {"role": "model", "parts": [{"text": "Done"}]}],
        TABLE,
        f"```csv\n{TABLE}```\n",
        TABLE.encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        TABLE.encode("utf-16-be"),
        TABLE.replace("\n", "\r\n").encode("cp1252"),
        "My chat\n\nSpeaker;Text;\nuser;Café, please;\n;;\nAI;Done;\n",
        "author\tmessage\nuser\tCafé, please\nbot\tDone",
        "role,text\nuser,Café, please\nassistant,Done\n",
    ],
)
def test_the_same_chat_however_it_is_saved(tmp_path, content):
    result = read(tmp_path / "chat", content)
    assert (result.dialogue, result.problem_lines) == ([("user", "Café, please"), ("assistant", "Done")], [])


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Встреча перенесена на вторник, потому что директор уехал"),
        ("cp932", "会議は火曜日に変更になりました"),
    ],
)
def test_legacy_code_pages(tmp_path, encoding, text):
    assert read(tmp_path / "a.csv", f"role;text\nuser;{text}\n".encode(encoding)).texts == [text]


def test_a_grown_or_copied_file_is_the_same_conversation_and_another_file_is_not(tmp_path):
    opening = [message("Be kind", "system"), message("hi", id=1)]
    messages = [*opening, message("ok", "assistant"), message("ok", "assistant")]
    before = read(tmp_path / "a/chat.json", messages).keys
    after = read(tmp_path / "b/copy.jsonl", jsonl(*messages, message("more"))).keys
    other = read(tmp_path / "c/chat.json", [*opening, message("hello", "assistant")]).keys
    assert after[:4] == before
    assert len(set(after)) == 5
    assert other[0][0] != before[0][0]


def test_interleaved_sessions_and_ids_that_name_no_message(tmp_path):
    shared = "0123456789abcdef"
    rows = f"id,thread,name,text\n{shared},a,Ada,one\n{shared},b,Bo,two\n{shared},a,Ada,three\n"
    result = read(tmp_path / "a.csv", rows)
    assert [session for session, _ in result.keys] == ["a", "b", "a"]
    assert len(set(result.keys)) == 3
    assert result.turns[0].speaker == "Ada"


def test_repeats_stay_distinct_beyond_what_is_counted_exactly():
    occurrences = Occurrences()
    words = [digest(str(number)) for number in range(60_000)]
    assert len({(word, occurrences.number(word, timed=False)) for word in words * 2}) == 120_000


def test_a_missing_time_falls_back_on_the_previous_turn_then_the_file(tmp_path):
    path = write(tmp_path / "a.json", [message("a"), message("b", time=1_700_000_500), message("c", time="soon")])
    os.utime(path, (1_600_000_000, 1_600_000_000))
    result = read(path)
    assert [turn.at.timestamp() for turn in result.turns] == [1_600_000_000, 1_700_000_500, 1_700_000_500]
    assert len(result.problem_lines) == 1


@pytest.mark.parametrize(
    "written",
    [
        *(1711375200, "1711375200000", 1711375200000000, "2024-03-25T15:00:00+01:00", "2024/03/25 14:00 UTC"),
        *("Mon, 25 Mar 2024 14:00:00 GMT", "March 25th, 2024 at 10:00 AM EDT", "25.03.24 14:00Z", "3/25/2024 2pm UTC"),
        "Mon Mar 25 2024 15:00:00 GMT+0100 (Central European Time)",
    ],
)
def test_time_spellings(written):
    assert Clock().parse(written) == datetime(2024, 3, 25, 14, tzinfo=UTC)


def test_an_ambiguous_date_is_never_guessed(tmp_path):
    rows = "date,time,role,text\n01/02/2024,09:30,user,see you on 25/12/2024\n"
    [problem] = read(tmp_path / "a.csv", rows).items
    assert (problem.line, "--dates day-first" in problem.message) == (2, True)
    assert read(tmp_path / "a.csv", dates="month-first").turns[0].at == datetime(2024, 1, 2, 9, 30).astimezone()
    assert read(tmp_path / "a.csv", rows + "13/02/2024,10:00,user,later\n").turns[0].at.month == 2


@pytest.mark.parametrize(
    "broken", ['{"role": "user", "content": "SECRET', '{"role": "user", "content": SECRET}', "SECRET"]
)
@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize(
    ("opening", "separator", "closing"),
    [("", "\n", ""), ("[\n  ", ",\n  ", "\n]"), ("[", ",", "]"), ('{"messages": [\n ', ",\n ", "\n]}")],
)
def test_a_broken_record_costs_only_itself(tmp_path, broken, place, opening, separator, closing):
    records = [json.dumps(each) for each in PAIR]
    records.insert(place, broken)
    result = read(tmp_path / "a.json", opening + separator.join(records) + closing)
    assert result.texts == ["Café, please", "Done"]
    assert result.problem_lines == [1 + opening.count("\n") + place * separator.count("\n")]
    assert "SECRET" not in str(result.of(Problem))


def test_an_open_quote_in_a_table_does_not_swallow_the_next_rows(tmp_path):
    result = read(tmp_path / "a.csv", 'role,text\nuser,"open\nuser,"two\nlines"\nuser\nuser,last\n')
    assert (result.texts, result.problem_lines) == (["two\nlines", "last"], [2, 5])


def test_half_an_emoji_is_replaced(tmp_path):
    assert read(tmp_path / "a.json", [message("a\ud83d 😀")]).texts == ["a\ufffd 😀"]


def test_a_stray_quote_far_below_an_open_one_costs_no_row_between_them(tmp_path):
    rows = ['user,"never closed', "user,one", "user,two", 'user,a 5" nail', "user,three"]
    result = read(tmp_path / "a.csv", "\n".join(["role,content", *rows, ""]))
    assert (result.texts, result.problem_lines) == (["one", "two", 'a 5" nail', "three"], [2])
    result = read(tmp_path / "b.csv", 'role,content\nuser,"one\ntwo\nthree" four\nuser,five\n')
    assert result.texts == ["five"] and "end on line 4" in result.items[0].message
