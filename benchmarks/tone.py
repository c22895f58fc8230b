"""Macro-F1 of the tone head on GoEmotions' Ekman dev set (Demszky et al. 2020). --fit first fits it on train.

The head names one emotion. On a row with several labels, any of them is a hit, and each of the others is a miss.
"""

import base64
import json
import lzma
import re
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.brains import arguments
from benchmarks.cache import CachedEmbedder
from cingulum.models import tone
from cingulum.models.tone import EMOTIONS, Head

# Few enough to keep the file of weights under 50 KB.
UNITS = 64
EPOCHS, BATCH, RATE, DROPOUT = 15, 128, 2e-3, 0.2
# Chosen among these on a fifth of train: weight decay, and how far rare emotions are favoured.
DECAYS = (0.5, 1.0, 2.0)
FAVOURS = (0.0, 0.2, 0.35, 0.5)
# The set has no intensities, so each class is given one. Its joy is often mere approval, and its surprise a question.
INTENSITIES = {"anger": 0.8, "disgust": 0.9, "fear": 1, "joy": 0.55, "neutral": 0, "sadness": 0.85, "surprise": 0.25}

# Reddit has few plain reports, and a head fitted to it alone hears feeling in "garbage" or "loss". The sentences below
# are model-written and model-labelled. Each event is given bare and inside feelings, so that its subject says nothing.
PLAIN_REPEATS = 12
FEELINGS_PER_EVENT = 16
STATEMENTS = """
The garbage collector frees unreachable objects. A kill signal stops the daemon. Zombie processes are reaped by init.
Failed payments are retried three times. The exception is caught and logged. A fatal flag halts the parser.
Packet loss is under one percent. Training minimises the hinge loss. Dead code is stripped by the bundler.
The kernel panics if the root disk is missing. Dirty pages are flushed every second. Trash is emptied after a month.
A successful call returns an empty body. The best match is listed first. Greedy search finds a good solution.
Alerts go to the engineer on call. The risk register has twelve entries. The firewall blocks malicious traffic.
Emergency access needs two approvals. The danger zone holds the delete button. Invalid tokens are refused.
The reward model scores each answer. Favourites are stored per account. The welcome page has a sign-up form.
Money is kept in a decimal column. The service is written in Go. Run the formatter before each commit.
Lost connections are reopened. The circuit breaker trips after five errors. Missing values become zero.
The smoke test covers the success case. Pretty printing is off by default. Stress tests run on staging.
I use a standing desk. I prefer tea to coffee. My wife teaches chemistry. My mother lives near the coast.
We have two children and a cat. The baby sleeps at seven. I am allergic to peanuts. I play tennis at weekends.
The wedding venue seats eighty. The party starts at eight. The clinic opens on weekdays.
The funeral home is on the left.
The bins are collected on Wednesday. Water boils at 100 degrees. The war ended in 1648. The holiday falls on a Monday.
How do I list the open files? Where is the config kept? Why does this test fail? What time is the call?
Please add a test for this. Fix the bug in the login form. Show me the last ten commits. Delete the old logs.
OK. Yes, go ahead. No, use the other one. Sure, that is fine. Hello. Done. Here is the updated file.
"""
EVENTS = """
We shipped the new release. The migration ran overnight. The server went down. The disk filled up. The job crashed.
I reverted the change. We deleted the old cluster. The pipeline passed. I fixed the memory leak. The cache was cleared.
The certificate expired. We moved to a new provider. The customer cancelled the order. They changed the deadline.
The vendor raised its prices. I gave the presentation. We hired a designer. My manager called. The contract was signed.
The review came back. The agent overwrote the file. We closed the ticket. The import finished. The query got slower.
I met the new neighbours. We moved house. My brother came to visit. I saw the doctor. The kids started school.
I sold the car. We flew to Lisbon. I took the exam. The letter arrived. We went out for dinner. I walked the dog.
"""
FEELINGS = {
    "anger": "{} and I am furious. I was enraged when {}. I hate that {}! {}, which makes my blood boil."
    " She was so angry that {}. {} and I am utterly fed up. Damn it, {}! It is outrageous and infuriating that {}.",
    "disgust": "I was disgusted that {}. {}, which is revolting. It makes me sick that {}.",
    "fear": "I was so frightened when {}. {} and I was in a total panic. {} and I am sick with worry."
    " It was horrifying when {}. {} and I am full of dread. We were petrified after {}. {} and I'm so anxious.",
    "joy": "{} and I am overjoyed! I'm so excited that {}! {}, the happiest moment of my life."
    " We were delighted when {}. {} and I could not be prouder. {}, what a huge relief! {} and it felt amazing!",
    "sadness": "I was crushed when {}. {} and I burst into tears. {} and I feel hopeless and alone."
    " {}, the worst day of my life. I feel awful and guilty that {}. {} and I was mortified."
    " It broke my heart when {}.",
    "surprise": "I was stunned when {}! Oh my god, {}! {} and I am in complete shock.",
}
# These carry feeling without naming it.
UPHEAVALS = {
    "joy": "I just became a father! She said yes! We won the championship! The cancer is gone! We're having twins!"
    " I got promoted at last! We did it, after three years! Today I married the love of my life.",
    "sadness": "My mum died this morning. We buried my brother today. My husband is leaving me. I was laid off today."
    " Our cat was killed by a car. I had a miscarriage. We lost everything in the fire. Months of my work are gone.",
    "fear": "My son is in intensive care. I was diagnosed with cancer. I nearly died in the crash."
    " Someone broke into our house. Help, all our customers' data is gone! I was attacked on the way home.",
}


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.?!])\s+", text.strip())


def written_rows(embedder) -> tuple[np.ndarray, np.ndarray]:
    rows = [(text, "neutral") for text in sentences(STATEMENTS) + sentences(EVENTS)]
    rows += [(text, emotion) for emotion, texts in UPHEAVALS.items() for text in sentences(texts)]
    # Real messages often lack the full stop, and the embedder notices.
    rows = (rows + [(text.rstrip("."), emotion) for text, emotion in rows]) * (PLAIN_REPEATS // 2)
    frames = [(frame, emotion) for emotion, texts in FEELINGS.items() for frame in sentences(texts)]
    random = np.random.default_rng(0)
    for event in sentences(EVENTS):
        for number in random.choice(len(frames), FEELINGS_PER_EVENT, replace=False):
            frame, emotion = frames[number]
            rows.append((frame.format(event[:-1]).rstrip("." if random.random() < 0.5 else ""), emotion))
    targets = [[*(emotion == each for each in EMOTIONS), emotion != "neutral"] for _, emotion in rows]
    return embedder.embed([text for text, _ in rows]), np.array(targets, np.float32)


def load(data: Path, part: str, embedder) -> tuple[np.ndarray, np.ndarray]:
    """Vectors, and a column of noughts and ones for each emotion."""
    folder = data / "goemotions"
    numbers = [str((folder / "labels.txt").read_text().split().index(emotion)) for emotion in EMOTIONS]
    with lzma.open(folder / f"{part}.tsv.xz", "rt", encoding="utf-8") as lines:
        rows = [line.split("\t") for line in lines]
    labels = [[number in row[1].split(",") for number in numbers] for row in rows]
    return embedder.embed([row[0] for row in rows]), np.array(labels, np.float32)


def f1_by_emotion(named, labels: np.ndarray) -> np.ndarray:
    chosen = np.eye(len(EMOTIONS))[named]
    return 2 * (chosen * labels).sum(axis=0) / (chosen + labels).sum(axis=0)


def train(vectors: np.ndarray, labels: np.ndarray, written: tuple[np.ndarray, np.ndarray], decay: float) -> Head:
    """AdamW on cross-entropy. A row's labels share its probability equally."""
    shares = labels / labels.sum(axis=1, keepdims=True)
    targets = np.column_stack([shares, shares @ [INTENSITIES[emotion] for emotion in EMOTIONS]])
    targets = np.vstack([targets, written[1]], dtype=np.float32)
    width, outputs = vectors.shape[1], targets.shape[1]
    to_unit_variance = width**0.5
    vectors = np.vstack([vectors, written[0]]) * to_unit_variance
    random = np.random.default_rng(0)
    start = random.normal(0, 0.03, (width, UNITS)), [0] * UNITS, random.normal(0, 0.1, (UNITS, outputs)), [0] * outputs
    head = Head(*(np.array(part, np.float32) for part in start))
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in head]
    order = np.concatenate([random.permutation(len(vectors)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH)
    for step, batch in enumerate(batches):
        kept = (random.random((len(batch), UNITS)) > DROPOUT) / np.float32(1 - DROPOUT)
        units = head.units(vectors[batch]) * kept
        error = (head.predict(units) - targets[batch]) / len(batch)
        back = error @ head.output.T * (units > 0) * kept
        gradients = vectors[batch].T @ back, back.sum(axis=0), units.T @ error, error.sum(axis=0)
        for part, gradient, (mean, square) in zip(head, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            pull = mean / (np.sqrt(square) + 1e-8) + (decay * part if part.ndim > 1 else 0)
            part -= RATE * (1 - step / len(batches)) * pull
    return head._replace(hidden=head.hidden * to_unit_variance)


def favouring_rare(head: Head, labels: np.ndarray, favour: float) -> Head:
    return head._replace(output_bias=head.output_bias - favour * np.append(np.log(labels.mean(axis=0)), 0))


def fit(vectors: np.ndarray, labels: np.ndarray, written: tuple[np.ndarray, np.ndarray]) -> Head:
    held = np.arange(len(vectors)) % 5 == 0
    heads = {decay: train(vectors[~held], labels[~held], written, decay) for decay in DECAYS}
    scores = {}
    for decay, favour in product(DECAYS, FAVOURS):
        head = favouring_rare(heads[decay], labels[~held], favour)
        named = head.predict(head.units(vectors[held]))[:, :-1].argmax(axis=1)
        scores[decay, favour] = f1_by_emotion(named, labels[held]).mean()
    decay, favour = max(scores, key=scores.get)
    print(f"Chose decay {decay} and favour {favour}: macro-F1 {scores[decay, favour]:.3f} on a fifth of train.\n")
    return favouring_rare(train(vectors, labels, written, decay), labels, favour)


def save(head: Head) -> None:
    steps = np.maximum(np.abs(head.hidden).max(axis=0) / 127, np.finfo(np.float32).tiny)
    units = [base64.b64encode(unit.tobytes()).decode() for unit in np.rint(head.hidden / steps).astype(np.int8).T]
    numbers = head._asdict() | {"steps": steps}
    del numbers["hidden"]
    lines = [f'"{name}": {json.dumps(part.astype(float).round(6).tolist())}' for name, part in numbers.items()]
    lines.append(f'"hidden": {json.dumps(units, indent=1)}')
    tone.SHIPPED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--fit", action="store_true", help="fit on train and write the weights first")
    given = parser.parse_args()
    embedder = CachedEmbedder(tone.EMBEDDER)
    if given.fit:
        save(fit(*load(given.data, "train", embedder), written_rows(embedder)))
    vectors, labels = load(given.data, "dev", embedder)
    named = np.array([EMOTIONS.index(reading.emotion) for reading in tone.read(vectors)])
    print(f"| dev | rows | macro-F1 | {' | '.join(EMOTIONS)} |")
    print("|---" * (3 + len(EMOTIONS)) + "|")
    for name, rows in (("all", labels.any(axis=1)), ("one label", labels.sum(axis=1) == 1)):
        scores = f1_by_emotion(named[rows], labels[rows])
        print(f"| {name} | {rows.sum()} | {scores.mean():.3f} | {' | '.join(f'{each:.2f}' for each in scores)} |")


if __name__ == "__main__":
    main()
