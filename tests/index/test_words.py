import pytest
from helpers import ids

import cingulum
from cingulum import ToolResult, Turn

TEXTS = [
    "用户身份验证已启用",
    "Call get_user_id before the lookup",
    "The user has an id card to get",
    "Checkout fails with ERR-4411",
    "Checkout fails with ERR-4412",
    "Le café de Zoë est fermé",
    "We were deploying the services",
    "status: done OR retry, don't use \"agents",
    "데이터베이스를 백업했습니다",
    "मुझे किताबें पसंद हैं",
]


@pytest.fixture(params=["covered from the columns", "committed"])
def words_only(request):
    with cingulum.open(embedder="off") as brain:
        for text in TEXTS:
            brain.remember(text)
        if request.param == "committed":
            brain.reindex()
        yield brain


def test_each_kind_of_word_is_found(words_only):
    """Field report: 用户 was not found inside 用户身份验证已启用."""
    wanted = {
        "用户": 0,
        "验证": 0,
        "get_user_id": 1,
        "getUserId": 1,
        "ERR-4411": 3,
        "err4412": 4,
        "4412": 4,
        "cafe zoe": 5,
        "FERME\u0301": 5,
        "deploy service": 6,
        "백업": 8,
        "किताबें": 9,
    }
    assert {query: TEXTS.index(words_only.recall(query).hits[0].text) for query in wanted} == wanted


def test_a_query_is_text(words_only):
    """Field report: these were syntax errors."""
    for query in ("status: done", "retry OR", "don't use \"agents", "(retry* AND [done TO ^2"):
        assert words_only.recall(query).hits[0].text == TEXTS[7]
    assert words_only.recall("*:?").hits == []


def test_tool_output_and_the_end_of_a_long_turn_are_searched(brain):
    filler = "The quarterly figures were reviewed line by line. " * 400
    remark = "By the way, my puppy is ill. She has not eaten since Monday, and the vet wants to see her tomorrow."
    tool, long = brain.record(
        "s",
        [
            Turn("tool", tool_results=[ToolResult("Segfault in libfrobnicate")]),
            Turn("user", f"{filler}\n\n{remark}"),
        ],
    )
    brain.record("other", [Turn("user", "The weather is mild")])
    assert ids(brain.recall("libfrobnicate"))[0] == tool
    hit = brain.recall("sick dog").hits[0]
    assert hit.id == long and "puppy" in hit.excerpt and len(hit.excerpt) < 700


def test_a_long_query_is_searched_by_its_telling_part(words_only):
    noise = " ".join(f"unknown{number}" for number in range(900))
    assert words_only.recall(f"{noise} ERR-4411 {noise}").hits[0].text == TEXTS[3]
