"""What everyday words say about sameness and change. General English and general software, kept modest."""

from cingulum.index.terms import terms
from cingulum.intake.claims.grammar import grouped, listed


def stems(words: str) -> frozenset[str]:
    return frozenset(terms(words))


# Interchangeable in any ordinary sentence, since a match refuses a write.
SAME_VERBS = grouped(
    """need require, start begin, end finish, buy purchase, store keep retain, live reside, like enjoy, hate detest
    loathe, allow permit, happen occur take_place, depend rely, organise organize, choose pick, forbid ban, fix resolve,
    call name, delete remove"""
)
SAME_WORDS = grouped(
    """repository repo, repositories repos, database db, configuration config, documentation docs, application app,
    production prod, maximum max, minimum min, favourite favorite, colour color, mother mum mom, father dad,
    children kids, child kid, film movie, films movies, flat apartment, bicycle bike, big large, shop store,
    manager boss, doctor dr, every each, usually normally typically generally, through via, everyone everybody,
    afraid scared frightened, quick fast, mandatory compulsory, ill sick, photos pictures, holiday vacation,
    colleague coworker, licence license, directory folder, kubernetes k8s, postgres postgresql"""
)
# "The owner of X" is whoever owns X.
ROLE_VERBS = {
    "owner": "own",
    "manager": "manage",
    "lead": "lead",
    "leader": "lead",
    "maintainer": "maintain",
    "chair": "chair",
    "coach": "coach",
    "author": "write",
    "organiser": "organise",
    "reviewer": "review",
}

# A word that denies another: "off" is "not on".
OPPOSITE_STATES = {
    denial: row[0]
    for row in map(
        str.split,
        """on off, up down, enabled disabled, open closed shut, public private, online offline, true false,
        active inactive, available unavailable, allowed forbidden banned prohibited blocked disallowed,
        required optional, mandatory voluntary, locked unlocked, healthy unhealthy, stable unstable, green red,
        working broken, passing failing, supported unsupported, visible hidden, paid unpaid, married divorced,
        employed unemployed, encrypted unencrypted, reachable unreachable, frozen unfrozen""".split(","),  # noqa: SIM905
    )
    for denial in row[1:]
}
STATES = frozenset(OPPOSITE_STATES) | frozenset(OPPOSITE_STATES.values())
PROGRESS = stems(
    """progress pending planned ongoing underway blocked paused hold draft review done complete finished ready approved
    rejected merged live released shipped cancelled fixed resolved open closed down broken working fine schedule"""
)
LIKING = listed("like love adore")
OPPOSITE_VERBS = {"hate": "like", "dislike": "like", "forbid": "allow", "disable": "enable", "avoid": "use"}

# Verbs that put a new value in the place of an old one.
CHANGING = listed(
    """move switch change migrate raise lower increase decrease reduce bump upgrade downgrade update slip postpone
    reschedule delay push shift extend shorten cut drop rename relocate transfer convert revert rise fall grow shrink
    double halve promote rewrite replace swap trade become turn hand reassign revise pivot rebrand port scale
    rebuild tighten relax"""
) | {"take over", "go up", "go down", "go back", "bring forward", "put off", "hand over"}
# The ones after which a thing is no longer where, or what, it was. An image that was pushed still is.
LEAVING = listed("move switch change migrate convert upgrade downgrade rename relocate replace swap rewrite revert")
ENDING = listed(
    """stop quit leave drop ditch abandon cancel sell remove retire resign deprecate disable finish graduate close
    pause lift fix resolve complete lose end recover restore"""
) | {
    "give up",
    "step down",
    "turn off",
    "shut down",
    "call off",
    "break up",
    "split up",
    "move out",
    "go off",
    "pay off",
}
BEGINNING = listed("join start adopt hire buy get resume reopen enable return settle decide marry") | {"turn on"}
PHRASAL_VERBS = frozenset(verb for verb in CHANGING | ENDING | BEGINNING if " " in verb) | {"take place"}

# Verbs that only tie a subject to its value, so that a statement of change need not repeat them.
HOLDING = listed("be use run live store host set plan schedule start happen hold locate base cost call pin cap")
IN_CHARGE = listed("own lead manage maintain run head chair handle coach")
# A verb and its preposition that take one value at a time.
ONE_VALUE = listed("work_at work_for live_in live_at live_on report_to base_in locate_in call_ marry_to belong_to")
ONE_VALUE |= listed("write_in host_on store_in own_by lead_by manage_by")
# A second value of these joins the first.
MANY_VALUES = listed(
    """like love adore hate dislike support depend speak know have include contain accept offer play visit read collect
    need want sell provide cover attend follow learn teach watch own eat avoid expose listen export import integrate
    volunteer handle maintain review administer fix cause add allow forbid check validate grow make help cook trust
    send show serve warn
    skip ignore log track monitor test work_on work_with ship_to report_ allergic interested afraid good fluent
    donate subscribe sponsor stop_at familiar compatible available open closed fond keen"""
)
# One can have several, so "my sister is Ana" leaves room for "my sister is Bea".
SEVERAL = stems(
    """sister brother sibling son daughter child kid cousin aunt uncle niece nephew friend colleague coworker teammate
    neighbour neighbor flatmate roommate housemate grandmother grandfather grandson granddaughter parent twin cat dog
    pet hobby client customer student member dependency goal allergy interest skill option example problem issue risk
    reason rule step feature requirement intern hire appointment class lesson flight train bus holiday exam session
    shift concert match game trip error call interview"""
)
# Posts and settings with one holder, so that a new one ends the old.
ONE_HOLDER = stems(
    """manager boss lead owner head director chief ceo cto cfo president chair captain dentist doctor gp landlord
    accountant therapist employer address default deadline title name limit timeout budget salary rent price"""
)

# Nouns that name a setting, so that whatever follows "is" is its value.
ATTRIBUTES = ONE_HOLDER | stems(
    """level mode status state colour format theme version language currency timezone zone priority size port branch
    region provider editor framework database plan policy strategy style type method location date time target"""
)
# Being one of these takes nothing away from what else a person is.
LASTING_ROLES = stems("mother father parent grandmother grandfather aunt uncle fan keen member volunteer citizen")

# Words about one side of life. They tie together statements that share no word.
_TOPICS = """
    home live move relocate reside settle address based,
    job work join employer employ resign unemployed freelance promote career role,
    car drive vehicle, phone iphone android pixel, diet vegetarian vegan pescatarian meat,
    partner single married marry engaged divorce dating girlfriend boyfriend,
    commute cycle bike bus train walk tram subway metro, study student graduate degree major university,
    smoke smoker cigarette, price cost charge fee, owner own charge responsible lead maintain head,
    manager report boss supervisor, outage down broken fix resolve restore recover healthy failing green,
    deadline due, name call rename nickname, age old turn, salary earn raise pay income, gym workout exercise,
    drink alcohol sober teetotal beer wine, pregnant baby birth, sick ill injured recover flu, weigh weight kg,
    bank account, timezone zone utc gmt cet pacific eastern,
    remote onsite hybrid, licence licensed relicensed, laptop macbook thinkpad computer,
    editor ide vim neovim emacs vscode intellij pycharm sublime zed helix, browser chrome firefox safari,
    database postgres mysql mariadb sqlite mongodb dynamodb, cloud aws gcp azure, tracker jira linear trello asana
"""
TOPICS = tuple(map(stems, _TOPICS.split(",")))

# Values that compete for one place. Two of a kind suggest a change, and two of different kinds speak against one.
_KINDS = """
    npm pnpm yarn bun, pip poetry uv pipenv conda, postgres postgresql mysql mariadb sqlite mongodb dynamodb oracle,
    react vue angular svelte, django flask fastapi rails express, aws gcp azure heroku vercel netlify hetzner,
    vim neovim emacs vscode intellij pycharm sublime zed helix, jenkins circleci travis buildkite actions,
    python java rust typescript javascript kotlin ruby php scala swift, windows linux macos ubuntu fedora debian,
    chrome firefox safari, jest vitest mocha pytest unittest, webpack vite rollup esbuild, bash zsh fish,
    slack teams discord zoom, jira linear trello asana, redis memcached valkey, kafka rabbitmq sqs nats,
    github gitlab bitbucket, rest graphql grpc, json yaml toml xml csv, tabs spaces, tea coffee, dark light,
    euros dollars pounds, hourly daily nightly weekly fortnightly monthly quarterly yearly annually,
    high medium low, fast quick slow, big small, hot warm cold, cheap expensive free, empty full, early late,
    short brief concise long detailed verbose, formal casual informal, manual manually automatic automatically,
    left right, remote remotely hybrid onsite, synchronous asynchronous, metric imperial, celsius fahrenheit,
    morning afternoon evening night, red orange yellow green blue purple pink black white grey brown,
    england scotland wales ireland france germany spain portugal italy netherlands belgium sweden norway denmark finland
    poland austria switzerland greece turkey canada mexico brazil argentina india china japan korea australia kenya
    nigeria egypt uk usa america europe asia africa california texas
"""
KINDS = {stem: kind for kind, words in enumerate(_KINDS.split(",")) for stem in stems(words)}
