"""See generated screenshots, then ask plain `recall` for their error text and for what is beside each button.

python -m benchmarks.faculties.perception FONT_FOLDER [--first SEED] [--screens N]
"""

import argparse
import io
import random
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

import cingulum

# Ground, panel, ink, button, and the button's ink.
THEMES = {
    "light": ("#e8e8e8", "#ffffff", "#111111", "#dddddd", "#111111"),
    "dark": ("#111214", "#26282c", "#e6e6e6", "#44474f", "#ffffff"),
    "blue": ("#dfe8f5", "#f7faff", "#1b2a41", "#2563eb", "#ffffff"),
    "solar": ("#002b36", "#073642", "#93a1a1", "#b58900", "#002b36"),
}
LABELS = re.findall(
    r"\w+", "Save Cancel Retry Delete Export Help Apply Close Share Print Upload Preview Refresh Archive Rename Sync"
)
HEADINGS = ("Project settings", "Billing overview", "Release manager", "Photo library", "Network tools")
ERRORS = (
    ("Error {}: connection to the database was refused", "which error said that the database refused to connect?"),
    ("Error {}: the disk is full and nothing was written", "what was the error about running out of disk space?"),
    ("Error {}: your certificate has expired", "the expired certificate message"),
    ("Error {}: permission denied for this folder", "what did the permission error say?"),
    ("Error {}: the request timed out after 30 seconds", "which timeout error did I get?"),
)
QUESTIONS = {
    "Left of": ("what is left of the {} button", "which button sits to the left of {}?", "what's on {}'s left?"),
    "Right of": ("what is right of the {} button", "what comes to the right of {}?", "on the right-hand side of {}"),
    "Above": ("what is above the {} button", "what was shown over {}?", "what's on top of the {} button?"),
    "Below": ("what is below the {} button", "what is under {}?", "which button is beneath {}?"),
}
OPPOSITES = {"Left of": "Right of", "Right of": "Left of", "Above": "Below", "Below": "Above"}
FACTS = (
    "The database is PostgreSQL 16",
    "Drafts are saved every thirty seconds",
    "The export job runs at night",
    "Customers can cancel a plan at any time",
    "Buttons use the primary colour of the design system",
    "Certificates are renewed by a cron job",
    "Sam left the team in March",
    "Uploads go to object storage",
)
UNRELATED = (
    "what is left to do on the invoice parser?",
    "write a unit test for the date helper",
    "suggest a recipe for tonight",
    "is that the right way to sort a list in Go?",
    "explain the function above",
    "rename the variable to total_cents",
    "how do I build a docker image?",
    "summarise the text below in French",
)


class Screen(NamedTuple):
    image: Image.Image
    error: str
    question: str
    grid: list[list[str]]

    def neighbours(self):
        """The side, a button, and the button on that side of it."""
        for y, row in enumerate(self.grid):
            for x, label in enumerate(row):
                for side, (dx, dy) in zip(QUESTIONS, ((-1, 0), (1, 0), (0, -1), (0, 1)), strict=True):
                    if 0 <= y + dy < len(self.grid) and 0 <= x + dx < len(row):
                        yield side, label, self.grid[y + dy][x + dx]


def png(image, **options):
    packed = io.BytesIO()
    image.save(packed, "PNG", **options)
    return packed.getvalue()


def dialog(error, grid, *, heading="Project settings", theme="light", font=None, size=18, gap=1.2, outlined=False):
    ground, panel, ink, button, label_ink = THEMES[theme]
    face = ImageFont.truetype(font, size) if font else ImageFont.load_default(size)
    wide, high, gap = 7 * size, 2.2 * size, gap * size
    width = max(face.getlength(error), len(grid[0]) * (wide + gap)) + 4 * size
    image = Image.new("RGB", (int(width), int(9 * size + len(grid) * (high + gap))), ground)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((size, size, image.width - size, image.height - size), 6, panel)
    draw.text((2 * size, 2 * size), heading, ink, face)
    draw.text((2 * size, 4.7 * size), error, ink, face)
    for y, row in enumerate(grid):
        for x, label in enumerate(row):
            left, top = 2 * size + x * (wide + gap), 7.5 * size + y * (high + gap)
            draw.rounded_rectangle((left, top, left + wide, top + high), 5, *((None, ink) if outlined else (button,)))
            draw.text((left + wide / 2, top + high / 2), label, ink if outlined else label_ink, face, "mm")
    return image


def generated(seed, fonts):
    chance = random.Random(seed)
    across, down = chance.choice([(3, 1), (2, 2), (3, 2), (1, 4), (4, 2), (3, 3), (4, 4)])
    labels = chance.sample(LABELS, across * down)
    grid = [labels[row * across : (row + 1) * across] for row in range(down)]
    error, question = chance.choice(ERRORS)
    error = error.format(chance.randrange(100, 9999))
    image = dialog(
        error,
        grid,
        heading=chance.choice(HEADINGS),
        theme=chance.choice([*THEMES]),
        font=chance.choice(fonts),
        size=chance.choice([12, 14, 16, 20, 26]),
        gap=chance.uniform(0.5, 2.5),
        outlined=chance.random() < 0.3,
    )
    return Screen(image, error, question, grid)


def tells(text, side, anchor, answer):
    """Whether a memory states that very relation, from either end."""
    stated = re.findall(r'(?m)^(Left of|Right of|Above|Below) "(.*)" is "(.*)"\.$', text)
    return (side, anchor, answer) in stated or (OPPOSITES[side], answer, anchor) in stated


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("--first", type=int, default=2000, help="Seeds under 2000 were used in development.")
    parser.add_argument("--screens", type=int, default=24)
    given = parser.parse_args()
    fonts = sorted(
        each for each in given.fonts.rglob("*.ttf") if re.search(r"-(Regular|Bold|Italic)$|Sans$", each.stem)
    )
    right, asked = Counter(), Counter()

    def count(measure, is_right):
        right[measure] += is_right
        asked[measure] += 1

    with tempfile.TemporaryDirectory() as folder, cingulum.open(folder) as brain:
        for fact in FACTS:
            brain.remember(fact)
        for seed in range(given.first, given.first + given.screens):
            screen, scope, chance = generated(seed, fonts), f"screen{seed}", random.Random(seed)
            seen = brain.see(png(screen.image), name="screenshot.png", scope=scope, use_model=False)
            count(
                "error text, exact, in the first hit",
                screen.error in brain.recall(screen.question, scope=scope).hits[0].text,
            )
            pairs = list(screen.neighbours())
            for side, anchor, answer in chance.sample(pairs, min(8, len(pairs))):
                hits = brain.recall(chance.choice(QUESTIONS[side]).format(anchor), 3, scope=scope).hits
                count("neighbour in the first hit", tells(hits[0].text, side, anchor, answer))
                count("neighbour in three hits", any(tells(hit.text, side, anchor, answer) for hit in hits))
            own = {each.id for each in (seen.image, *seen.regions)}
            for number, prompt in enumerate(chance.sample(UNRELATED, 4)):
                shown = brain.perceive(prompt, f"{scope}-{number}", scope=scope).hits
                count("unrelated prompts shown a region", any(hit.id in own for hit in shown))
    print(f"{given.screens} screens, {len(fonts)} fonts")
    for measure, total in asked.items():
        print(f"{measure}: {right[measure]} of {total}")


if __name__ == "__main__":
    main()
