"""Secrets here are made up, and joined from pieces so that no scanner takes them for real."""

import json
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cingulum.intake.redaction import redact

HEX = "0123456789abcdef"


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def armour(edge, kind="RSA PRIVATE" + " KEY"):
    return f"-----{edge} {kind}-----"


UUID = "3f2b8c1e-9a4d-4e7b-8c55-0d1e2f3a4b5c"
WORD = "hunter" + "2"
VISA = "4111" + "1111" * 3
KEY_LINES = "\n".join([noise(64), noise(64)[::-1], noise(10) + "=="])

PROVIDER_KEYS = [
    ("openai-key", "sk-" + noise(48)),
    ("openai-key", "sk-" + "proj-" + noise(40) + "_" + noise(30)),
    ("anthropic-key", "sk-" + "ant-api03-" + noise(93)),
    ("aws-key-id", "AK" + "IA" + noise(16, string.ascii_uppercase)),
    ("github-token", "gh" + "p_" + noise(36)),
    ("github-token", "github" + "_pat_" + noise(22) + "_" + noise(59)),
    ("gitlab-token", "gl" + "pat-" + noise(20)),
    ("slack-token", "xo" + "xb-1234567890-1234567890-" + noise(24)),
    ("stripe-key", "sk" + "_live_" + noise(24)),
    ("google-key", "AI" + "za" + noise(35)),
    ("huggingface-token", "hf" + "_" + noise(34, string.ascii_letters)),
    ("npm-token", "npm" + "_" + noise(36)),
    ("pypi-token", "pypi" + "-AgEIcHlwaS5vcmc" + noise(60)),
    ("sendgrid-key", "SG" + "." + noise(22) + "." + noise(43)),
    ("twilio-key", "S" + "K" + noise(32, HEX)),
    ("discord-token", "M" + noise(23) + "." + noise(6) + "." + noise(38)),
    ("telegram-token", "123456789" + ":AA" + noise(33)),
    ("jwt", "ey" + "J" + noise(30) + ".eyJ" + noise(50) + "." + noise(43)),
    ("groq-key", "gsk" + "_" + noise(52)),
    ("private-key", f"{armour('BEGIN')}\n{KEY_LINES}\n{armour('END')}"),
    ("private-key", f"{armour('BEGIN')}\nProc-Type: 4,ENCRYPTED\n\n{KEY_LINES}\n{armour('END')}"),
    ("private-key", f"{armour('BEGIN', 'PGP PRIVATE' + ' KEY BLOCK')}\n\n{KEY_LINES}\n=abcd\n{armour('END', 'PGP')}"),
    ("private-key", f"{armour('BEGIN', 'OPENSSH PRIVATE' + ' KEY')}\n{noise(70)}\n{noise(31)}"),
]

# The § marks where the secret stands.
IN_CONTEXT = [
    ("export PAY_KEY=§", "abc123" + "def456"),
    ("export PAY_KEY=§ && run", noise(32, HEX)),
    ("DB_PASSWORD=§\nDB_HOST=db", "sword" + "fish"),
    ("PGPASSWORD=§ psql", WORD),
    ("DB_PASSWORD=§", "MJ(m2Qv" + "aV.kGX7d"),
    ("SECRET_KEY_BASE=§", noise(64, HEX)),
    ("HEROKU_API_KEY=§", UUID),
    ("ENV API_TOKEN §", noise(20)),
    ("db:\n  password: §\n  port: 5432", "sword" + "fish"),
    ("- name: DB_PASSWORD\n  value: §", WORD),
    ("aws_secret_access_key = §", noise(20) + "/" + noise(19)),
    ("spring.datasource.password=§", "p@ss" + "W0rd!"),
    ('{"user": "ann", "password": "§"}', "correct horse " + "battery staple"),
    ('{"password": "§"}', 'a\\"b' + "c\\\\"),
    ("const clientSecret = '§';", noise(12)),
    ('api_key: str = "§"', noise(18)),
    ('os.environ["API_KEY"] = "§"', noise(18)),
    ('os.getenv("DB_PASSWORD", "§")', WORD),
    ("'password' => '§',", WORD),
    ("<password>§</password>", WORD),
    ("**Password:** §", WORD),
    ("Server=db;User Id=sa;Password=§;Encrypt=true", WORD),
    ("AccountName=a;AccountKey=§;EndpointSuffix=core.windows.net", noise(86) + "=="),
    ("tool --password § --verbose", WORD),
    ("tool --api-key=§", noise(14)),
    ('["tool", "--password", "§"]', WORD),
    ("curl -s -u ann:§ https://example.com", WORD),
    ("mysql -u root -p§ shop", WORD),
    ("docker login -u ann -p § example.com", WORD),
    ("CREATE USER ann WITH PASSWORD '§';", WORD),
    ("postgres://ann:§@db.example.com:5432/shop", "p@ss" + "w/rd"),
    ("redis://:§@cache:6379", WORD),
    ("https://example.com/a?x=1&access_token=§&y=2", noise(22)),
    ("https://example.com/a?sv=1&sig=§", noise(40) + "%3D"),
    ("https://hooks.slack" + ".com/services/§", "T0123ABCD/B0123ABCD/" + noise(24)),
    ('curl -H "Authorization: Bearer §" x', noise(30)),
    ("Authorization: Basic §", "YW5uOmh1" + "bnRlcjI="),
    ("x-api-key: §", noise(25)),
    ("Cookie: theme=dark; sid=§", noise(26)),
    ("my password is §", WORD),
    ("My wifi password is §. Don't share it.", "sword" + "fish"),
    ("the password for the staging database is §, thanks", WORD),
    ('I changed my password to "§"', "blue " + "moon"),
    ("log in as ann with password §", WORD),
    ("the API key is §.", noise(24)),
    ("here is my Datadog key: §", noise(32, HEX)),
    ("my PIN is §", "48" + "21"),
    ("我的密码是§", WORD),
    ("İİİ password=§", WORD),
    ("pay with § today", VISA),
    ("§ 12/29", "4111 " + "1111 1111 1111"),
    ("use §", "3782-" + "822463-10005"),
    ("cvv: §", "123"),
    ("to § BIC WESTGB22", "GB82 " + "WEST 1234 5698 7654 32"),
    ("to §.", "DE89" + "370400440532013000"),
    ("it is §", "536-" + "22-1847"),
    ("SSN: §", "536" + "221847"),
    ("it is §", "AB " + "12 34 56 C"),
    ("my passport number is §.", "C03" + "005988"),
    ("Aadhaar no. §", "2345 " + "6789 0123"),
    ("it is §", "529.982." + "247-25"),
    ("it is §", "110105" + "19491231002X"),
    ("it is §", "1234" + "5678Z"),
]

ORDINARY = [
    f"commit {noise(40, HEX)}",
    f"sha256:{noise(64, HEX)}",
    f"request {UUID} failed",
    f'{{"key": "{UUID}", "idempotency_key": "{UUID}"}}',
    f"cache_key = '{noise(64, HEX)}'",
    "at 1700000000000 and 1700000000000000004",
    f"order_id: {VISA}, ratio 0.{VISA}",
    "4111 1111 1111 1112",
    "password = get_password()",
    "const token = jwt.getId(a, b);",
    'token = os.environ["X"]',
    "Client(api_key=api_key, token=self.token)",
    "def login(password: str, token: Optional[str] = None):",
    "    password: str\n",
    "    password = password1\n",
    "{ password: hashedPassword, secret: process.env.JWT_SECRET }",
    "{ password: 'Password is required' }",
    'input("Password: ") + input("Again: ")',
    'fields = ["password", "email"]',
    'key="name"',
    "sort_key=created_at",
    "max_tokens=4096",
    "eos_token='</s>'",
    "PASSWORD=${DB_PASSWORD} TOKEN=$TOKEN API_KEY=<your key> SECRET={{ secret }}",
    "API_KEY=your_api_key_here",
    "SSH_KEY=~/.ssh/id_ed25519 PWD=/home/ann",
    "postgres://ann:${PASSWORD}@db/shop http://localhost:3000/@ann",
    "Authorization: Bearer <token>",
    "the password is stored in Vault",
    "my password is wrong.",
    "the password is 12 characters long",
    "the key is to retry",
    "the token is base64-encoded",
    "use the --password flag",
    "docker run -p 3306:3306 mysql",
    "sk-learn-compatible-estimator-api-v2",
    f'if line == "{armour("BEGIN")}":',
    "passport 0.6.0 was released, my passport is 2031-04-05",
    "call 555-123-4567",
]


def nested(text, depth):
    for _ in range(depth):
        text = json.dumps({"input": text, "next": "stays"})
    return text


@pytest.mark.parametrize("depth", [0, 1, 2])
@pytest.mark.parametrize(("kind", "key"), PROVIDER_KEYS, ids=[kind for kind, _ in PROVIDER_KEYS])
def test_a_key_is_recognised_by_its_format(kind, key, depth):
    expected = nested(f"Try:\n[redacted:{kind}] and tell me.", depth)
    assert redact(nested(f"Try:\n{key} and tell me.", depth)) == (expected, (kind,))


@pytest.mark.parametrize("depth", [0, 1, 2])
@pytest.mark.parametrize(("context", "secret"), IN_CONTEXT, ids=[context for context, _ in IN_CONTEXT])
def test_only_the_secret_goes(context, secret, depth):
    text, kinds = redact(nested(context.replace("§", secret), depth))
    assert len(kinds) == 1
    assert text == nested(context.replace("§", f"[redacted:{kinds[0]}]"), depth)
    assert redact(text) == (text, ())


@pytest.mark.parametrize("depth", [0, 1])
@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_stays(text, depth):
    assert redact(nested(text, depth)) == (nested(text, depth), ())


def test_a_key_that_lost_its_first_line_goes():
    assert redact(f"tail:\n{KEY_LINES}\n{armour('END')}\n$").text == "tail:\n[redacted:private-key]\n$"


def test_an_aws_secret_is_known_by_the_id_before_it():
    row = "AK" + "IA" + noise(16, string.ascii_uppercase) + "," + noise(40)
    assert redact(row).kinds == ("aws-key-id", "aws-secret")


def test_a_json_number_becomes_a_string():
    text = redact(json.dumps({"card": int(VISA), "password": 123456, "n": 1})).text
    assert json.loads(text) == {"card": "[redacted:card]", "password": "[redacted:password]", "n": 1}


FRAGMENTS = st.sampled_from(
    [*"\"'\\\n :=,{}@/é", "password", "API_KEY=", " is ", "://a:", "--token ", "mysql -p", "Cookie: a=", WORD, VISA]
    + [key for _, key in PROVIDER_KEYS[::4]]
)
MIXTURES = st.lists(FRAGMENTS, max_size=12).map("".join)


@settings(deadline=None, derandomize=True, database=None)
@given(MIXTURES)
def test_redacting_twice_changes_nothing(text):
    once = redact(text)
    assert once.text.count("[redacted:") == len(once.kinds)
    assert redact(once.text) == (once.text, ())


@settings(deadline=None, derandomize=True, database=None)
@given(st.lists(st.dictionaries(MIXTURES, MIXTURES, max_size=3), max_size=3))
def test_json_stays_valid(document):
    assert len(json.loads(redact(json.dumps(document)).text)) == len(document)


@pytest.mark.parametrize("unit", ["a", '"', "1", "\\", "key", "eyJ-", "://a:", "1 ", "key “", "\ud800"], ids=ascii)
def test_long_repetitions_pass_through(unit):
    assert redact(unit * 100_000).kinds == ()
