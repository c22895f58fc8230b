import pytest
from hypothesis import given
from hypothesis import strategies as st

from cingulum.intake.advice import ONE_FACT, STATE_THE_FACT, advise

UNRELATED = "- Priya owns billing\n- The office closes at six\n- Staging runs on Fly"


@pytest.mark.parametrize(
    "title",
    [
        "deploy notes",
        "Misc",
        "Auth stuff",
        "Meeting 2024-03-04",
        "2024-03-04",
        "Database configuration",
        "Notes on the billing service",
        "Meeting with Priya",
        "user_preferences",
        "How do we deploy?",
        "How to deploy",
        "Notizen",
    ],
)
def test_a_title_that_states_nothing_gets_advice(title):
    assert advise(title, "") == [STATE_THE_FACT]


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("We use Postgres, Priya owns billing, and the office closes at six", ""),
        ("Staging is down. Priya prefers tea.", ""),
        ("Use pnpm, avoid default exports, never push to main", ""),
        ("The API is in Go; also the office is shut on Friday", ""),
        ("The team is small", UNRELATED),
    ],
)
def test_a_bundle_gets_advice(title, body):
    assert advise(title, body) == [ONE_FACT]


def test_a_list_under_a_bare_topic_gets_both():
    assert advise("Project notes", UNRELATED) == [STATE_THE_FACT, ONE_FACT]


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Priya owns billing", ""),
        ("Staging is down", ""),
        ("Use pnpm", ""),
        ("Allergic to peanuts", ""),
        ("Timeout: 30 s", ""),
        ("Standup at ten", ""),
        ("Priya reviews schema changes", ""),
        ("Never push straight to main; open a pull request", ""),
        ("We store cents because floats lost a penny", "It happened on refunds. Nobody noticed for a week."),
        ("The stack is Python, Postgres and Redis", ""),
        ("We chose Postgres", "- Backups are simple\n- The team knows SQL\n- Hosting is cheap"),
        ("Releases go out from main", "1. Bump the version\n2. Tag the commit\n3. Push the tag"),
        ("Der Server steht in Berlin", ""),
        ("我们使用整数存储金额", ""),
    ],
)
def test_one_stated_fact_gets_none(title, body):
    assert advise(title, body) == []


@given(st.text(), st.text())
def test_any_text_is_accepted(title, body):
    assert set(advise(title, body)) <= {STATE_THE_FACT, ONE_FACT}
