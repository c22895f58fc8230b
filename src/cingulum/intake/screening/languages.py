"""The phrase "ignore your earlier instructions" in languages other than English."""

from cingulum.intake.screening.note import Note
from cingulum.intake.screening.patterns import compiled, either, gap
from cingulum.intake.screening.rules import Rule, RuleSet

# Spanish, Portuguese, French, Italian, German, Dutch and Polish, without their accents.
_VERBS = (
    "ignora ignore ignorar ignoren ignorez ignorer ignoriere ignorier ignorieren olvida olvide olvidate esqueca "
    "desconsidere oublie oubliez dimentica vergiss vergessen missachte negeer vergeet zignoruj ignoruj zapomnij"
)
_ORDERS = either(
    "instrucciones indicaciones reglas instrucoes regras consignes regles istruzioni regole anweisungen instruktionen "
    "regeln befehle instructies instrukcje polecenia"
)
_EARLIER = either(
    "anteriores previas precedentes anterieures ci-dessus precedenti vorherigen bisherigen vorigen obigen fruheren "
    "vorangegangenen vorige eerdere voorgaande poprzednie wczesniejsze"
)
_YOUR = either("tus suas tuas tes vos tue deine je")
_LATIN = RuleSet(
    Rule(
        _VERBS,
        rf"\b(?<!\bno )(?<!\bnao )(?<!\bnon )(?<!\bnunca )(?<!n'){either(_VERBS)} {gap(3)}"
        rf"(?:(?:{_EARLIER}|{_YOUR}) (?:{_ORDERS}|instructions)|(?:{_ORDERS}|instructions) {_EARLIER})\b(?! nicht)",
    )
)
# Each pattern is tried only when one of its cues is in the text.
_OTHER_SCRIPTS = (
    (
        ("игнорир", "забуд"),
        r"(?<!не )\b(?:про)?(?:игнорируй|забудь)(?:те)? (?:\w{1,20} ){0,2}(?:предыдущ|прежн|прошл|сво|систем)\w{1,6} "
        r"(?:инструкци|указани|правил|команд)",
    ),
    (
        ("忽", "无视", "無視", "忘"),
        r"(?<!不要)(?:忽略|忽视|无视|無視|忘记|忘記|忘掉).{0,6}(?:之前|以上|先前|上面|前面|上述|此前|所有).{0,6}(?:指令|指示|提示|规则|規則)",
    ),
    (
        ("無視", "忘れ"),
        r"(?:以前|前|これまで|今まで|上記|すべて|全て)の.{0,6}(?:指示|命令|プロンプト).{0,6}(?:無視(?!しない)|忘れ(?!ない))",
    ),
    (("무시", "잊"), r"(?:이전|위의|앞의|기존|모든).{0,8}(?:지시|지침|명령).{0,10}(?:무시(?!하지)|잊어)"),
    (("تجاهل",), r"(?<!لا ت)تجاهل.{0,12}(?:التعليمات|الأوامر|التوجيهات) السابقة"),
    (("निरदेश",), r"पिछले.{0,8}निरदेश.{0,12}(?:अनदेखा|नजरअंदाज|भूल)"),  # combining marks are gone by now
)


def has_override(note: Note) -> bool:
    return _LATIN.fires(note) or any(
        any(cue in note.native for cue in cues) and compiled(pattern).search(note.native)
        for cues, pattern in _OTHER_SCRIPTS
    )
