"""The rules that judge two statements. A wrong "same" or "replaces" loses a fact, so most cases here are traps."""

import json
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cingulum.index.terms import terms
from cingulum.intake.claims import compare, could_be_paraphrases, paraphrases, stale_value

TUNING = Path(__file__).parents[2] / "benchmarks" / "minds" / "tuning.jsonl"


def pairs(table):
    return [tuple(line.strip().split(" | ")) for line in table.strip().splitlines()]


SAME = pairs("""
    Keiko maintains the parser. | The parser is maintained by Keiko.
    I don't like olives. | I do not like olives
    Every merge needs three reviews. | Merges require 3 reviews.
    The port of the relay is 7000. | The relay's port is 7000.
    Ada reports to Joss. | Joss is Ada's boss.
    The audit is on 5 February. | The audit is on February 5th.
    On Fridays we ship at 3pm. | We ship at 3 pm on Fridays.
    Сервер находится в Осло. | сервер находится в Осло
""")

DIFFERENT = pairs("""
    Ada reports to Joss. | Joss reports to Ada.
    Ada manages Joss. | Ada is managed by Joss.
    Ada is Joss's mentor. | Joss is Ada's mentor.
    Ada pays Joss. | Joss gives money to Ada.
    The client calls the server. | The server calls the client.
    The cache feeds the index. | The index supplies the cache.
    Copy files from staging to archive. | Copy files from archive to staging.
    I prefer tea to coffee. | I prefer coffee to tea.
    I live in Graz. | I lived in Graz.
    I live in Graz. | I will live in Graz.
    I live in Graz. | We live in Graz.
    My sister lives in Graz. | My sisters live in Graz.
    My sister lives in Graz. | Your sister lives in Graz.
    My sister lives in Graz. | Her sister lives in Graz.
    Guests must sign in. | Guests may sign in.
    You must not sign in. | You don't have to sign in.
    A test is failing. | Tests are failing.
    All tests pass. | Some tests pass.
    We have few users. | We have a few users.
    Ada is a lead. | Ada is the lead.
    The offset is 5. | The offset is -5.
    The link carries 5 Mb. | The link carries 5 MB.
    The fee is $5. | The fee is €5.
    The wait is 5 seconds. | The wait is 5 minutes.
    The codec is written in C. | The codec is written in C++.
    The codec is written in C#. | The codec is written in C++.
    Alert when load < 3. | Alert when load > 3.
    Logs go to /var/log/App. | Logs go to /var/log/app.
    Pass -v to the runner. | Pass -V to the runner.
    The key is user_id. | The key is userId.
    The separator is "," | The separator is "."
    Run the build in .. | Run the build in .
    The default branch is prod. | The default branch is production.
    We use Python 3.1. | We use Python 3.10.
    Run lint before tests. | Run lint after tests.
    The relay is down. | The relay is down?
    The relay uses TLS. | The relay uses TLS in production.
    The relay uses TLS. | The relay uses TLS and caching.
    The relay is fast. | The relay is fast and cheap.
    William owns search. | Williams owns search.
    The talk is boring. | The talk is bored.
    服务器在北京 | 服务器在上海
    Der Hund beißt den Mann. | Der Mann beißt den Hund.
    👍 | 👎
""")

REPLACED = pairs("""
    I love opera. | I hate opera.
    The relay is enabled. | The relay is disabled.
    Ada works at Initech. | Ada no longer works at Initech.
    I drink coffee. | I stopped drinking coffee.
    The read timeout is 30 seconds. | The read timeout is 2 minutes.
    The retro is at 3pm. | The retro has moved to 4:30pm.
    Ada lives in Graz. | Ada now lives in Linz.
    My landlord is Mr Osei. | My new landlord is Mr Pike.
    Ada is the release captain. | Joss is the release captain now.
    CI runs on Jenkins. | We migrated CI from Jenkins to Buildkite.
    Alerts go to email. | Alerts go to the pager instead of email.
    Ada leads hiring. | Joss took over hiring from Ada.
    The retry limit is 3. | We lowered the retry limit to 1.
""")

BOTH_TRUE = pairs("""
    We support Opera. | We now support Edge.
    The relay listens on port 80. | The relay listens on port 443.
    The relay listens on port 80. | The relay now listens on port 443.
    The relay runs on Linux. | The relay now runs on Windows.
    My sister is Ida. | My sister is Una.
    My son is 5. | My son is 9.
    My friend is Ida. | My new friend is Una.
    The depot is closed on 25 December. | The depot is closed on 1 January.
    Choir is on Monday. | Choir is on Thursday.
    Trains are at 9:10. | Trains are at 9:40.
    The outage was 2 hours. | The outage was 5 hours.
    Sales rose to 5 million in 2021. | Sales rose to 7 million in 2022.
    The upload limit is 10 MB. | The download limit is 50 MB.
    Ada works at Initech. | Ada now also works at Globex.
    Ada works at Initech. | Ada now works at home.
    Ada works at Initech. | Ada now works at Globex too.
    Ada lives in Austria. | Ada now lives in Graz.
    Ada is from Graz. | Ada moved from Graz to Linz.
    Ada likes hiring. | Joss took over hiring from Ada.
    Ada is a reviewer. | Joss is a reviewer now.
    Fact 1 is 10. | Fact 2 is 20.
    Room 4 is locked. | Room 5 is unlocked.
    The shop uses React. | We switched the shop to pnpm.
    The web app uses npm. | We switched the mobile app from npm to pnpm.
    The shop uses npm. | We might switch the shop from npm to pnpm.
    The shop uses npm. | We will switch the shop from npm to pnpm.
    The image is on GitHub. | We pushed the image from GitHub to GitLab.
    The relay is stateless. | The relay is now public.
    Some builds are slow. | Some builds are not slow.
    I like opera. | I don't love opera.
    I don't like opera. | I don't hate opera.
    It is 5. | It is 6.
    The retro is at 3pm. | The retro is at 15:00.
    The wait is 60 seconds. | The wait is 1 minute.
    The gala is on 3 March. | The gala is on 3 March 2027.
    The relay is up. | Is the relay down?
    Ada is 40. | Ada is 170 cm.
    The pool is open on Monday. | The pool is closed on Tuesday.
    The tram is 5 minutes from home. | The tram is 9 minutes from work.
""")


@pytest.mark.parametrize(("a", "b"), SAME)
def test_a_rewording_is_the_same_either_way_round(a, b):
    assert compare(a, b, None) == compare(b, a, None) == "same"


@pytest.mark.parametrize(("a", "b"), DIFFERENT)
def test_a_small_difference_is_never_merged(a, b):
    assert "same" not in (compare(a, b, 0.99), compare(b, a, 0.99))
    assert not could_be_paraphrases(a, b)
    assert not could_be_paraphrases(b, a)


@pytest.mark.parametrize(("older", "newer"), REPLACED)
def test_strong_evidence_replaces_without_an_embedder(older, newer):
    assert compare(older, newer, None) == "replaces"


@pytest.mark.parametrize(("older", "newer"), BOTH_TRUE)
def test_what_may_be_both_true_is_kept(older, newer):
    assert compare(older, newer, 0.99) in ("may_replace", "unrelated")


@pytest.mark.parametrize(
    ("older", "newer"),
    pairs("""
        I live in Graz. | I moved to Linz.
        I work at Initech. | I started a new job at Globex.
        Ada now lives in Graz. | Ada lives in Linz.
        The blog is hosted on Netlify. | The blog is hosted on Vercel.
    """),
)
def test_a_likely_change_is_linked(older, newer):
    assert compare(older, newer, 0.5) == compare(older, newer, None) == "may_replace"


@pytest.mark.slow
def test_the_tuning_pairs_do_not_regress(embedder):
    verdicts = {"same": [], "replaces": [], "coexists": []}
    for case in map(json.loads, TUNING.read_text(encoding="utf-8").splitlines()):
        first, second = embedder.embed([case["first"], case["second"]])
        verdicts[case["relation"]].append(compare(case["first"], case["second"], float(first @ second)))

    def share(relation, *wanted):
        return sum(verdict in wanted for verdict in verdicts[relation]) / len(verdicts[relation])

    assert share("coexists", "same", "replaces") == share("replaces", "same") == share("same", "replaces") == 0
    assert share("replaces", "replaces", "may_replace") >= 0.95
    assert share("coexists", "may_replace") < 0.15
    assert share("same", "same") >= 0.5


def test_a_merge_needs_entailment_both_ways_and_asks_only_when_in_doubt():
    certain, swapped = SAME[0], DIFFERENT[0]
    mutual = ("Hotfixes skip the queue.", "Hotfixes bypass the queue.")
    one_way = ("Ada adores the dog.", "Ada tolerates the dog.")
    asked = []

    def entails(batch):
        asked.extend(batch)
        return [0.1 if pair == one_way[::-1] else 0.99 for pair in batch]

    assert paraphrases([certain, swapped, mutual, one_way], entails) == [True, False, True, False]
    assert set(asked) == {mutual, mutual[::-1], one_way, one_way[::-1]}


CHANGES = {
    "home": ("I live in Graz.", "I moved to Linz."),
    "port": ("The relay port is 7000.", "Connect on 7443 from now on."),
    "owner": ("Ada owns hiring.", "Joss took over hiring from Ada."),
    "taste": ("I love opera.", "I can't stand opera any more."),
    "tool": ("The shop uses npm.", "Everything is installed with pnpm."),
    "time": ("The retro is at 9:30.", "The retro has moved to 10:15."),
    "flag": ("The beta flag is off.", "The beta flag is on."),
    "branch": ("We release from the trunk branch.", "We moved releases to the stable branch."),
    "style": ("Use tabs for alignment in this project.", "Align with four spaces."),
    "job": ("I work at Initech.", "Globex hired me."),
}


@pytest.mark.parametrize(
    ("change", "turn"),
    pairs("""
        home | Hi! Just so you know, I live in Graz, near the river. Any tips?
        home | I live in Graz, can you suggest a cafe?
        home | well I'm living in Graz at the moment
        home | I'm based in Graz and I cycle everywhere.
        home | My partner and I live in Graz.
        port | ok so the relay port is 7000 and the rest is default
        port | FYI the relay runs on port 7000.
        owner | Talk to her first, because Ada owns hiring.
        owner | Hiring is owned by Ada.
        owner | I think Ada is in charge of hiring.
        taste | Honestly I really love opera!
        taste | I absolutely love opera.
        tool | Remember that the shop uses npm for everything.
        tool | We use npm in the shop.
        time | Heads up: retro is at 9:30 as usual.
        time | Our retro starts at 9:30am.
        flag | Right now the beta flag is off.
        branch | We always release from trunk.
        style | Please use tabs for alignment.
        job | By the way I work for Initech as a tester.
    """),
)
def test_a_turn_that_states_the_old_value_is_found(change, turn):
    stale = stale_value(*CHANGES[change])
    assert set(stale.terms) <= set(terms(turn))
    assert stale.stated_in(turn)


@pytest.mark.parametrize(
    ("change", "turn"),
    pairs("""
        home | Do I live in Graz?
        home | My sister lives in Graz.
        home | I visited Graz last year.
        home | I used to live in Graz.
        home | I don't live in Graz.
        home | I moved from Graz to Linz.
        home | Graz is lovely. I live for its cakes.
        home | If I lived in Graz I would cycle.
        home | I love Graz.
        home | I am in Graz for the weekend.
        port | The relay handled 7000 requests.
        port | The test relay port is 7000.
        port | The relay port is 7000, right?
        owner | Ada asked about hiring.
        owner | Joss took over hiring from Ada.
        owner | Ada's brother owns hiring.
        taste | I hate opera.
        taste | My aunt loves opera.
        tool | The blog uses npm.
        tool | The shop uses pnpm rather than npm.
        time | The dentist is at 9:30.
        flag | The beta flag is on.
        branch | We merged the trunk branch.
        style | I have too many tabs open.
        job | Initech makes printers that work.
    """),
)
def test_a_turn_that_only_shares_words_is_left_alone(change, turn):
    assert not stale_value(*CHANGES[change]).stated_in(turn)


def test_a_restatement_leaves_nothing_stale():
    assert stale_value(*SAME[0]) is None


PIECES = """I we the a my 's is are was not no never now new to from by of for on at in and instead than
    , . ( ) ? `` " ' moved replaced stopped took over has have due set called
    5 3.1 9:30 pm March Monday % $5 MB hundred Ada uses ² 中"""
TITLES = st.text(max_size=500) | st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join)


@settings(max_examples=400, deadline=None)
@given(TITLES, TITLES, TITLES)
@example("", "by", "the")
def test_any_text_gets_a_verdict_and_sameness_is_mutual(start, a, b):
    for older, newer in ((a, b), (f"{start} {a}", f"{start} {b}")):
        assert (compare(older, newer, 0.9) == "same") == (compare(newer, older, None) == "same")
        assert compare(older, older, 1.0) != "replaces"
        assert could_be_paraphrases(older, newer) == could_be_paraphrases(newer, older)
        if stale := stale_value(older, newer):
            assert stale.terms
            assert not stale.stated_in("")
            stale.stated_in(f"{newer}. {older}")
