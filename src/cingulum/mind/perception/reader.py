"""Find an image's lines of text and its drawn frames, with the models that RapidOCR ships."""

import threading
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import rapidocr
from PIL import Image

from cingulum.errors import ModelUnavailable
from cingulum.mind.perception.layout import Box, Line

# Named, because RapidOCR downloads any model that it is left to choose.
_MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
WIDEST = 3000
# A long page is read in strips, since shrinking it whole would blur its text. They overlap by more than a line.
STRIP, OVERLAP = 1600, 150
# Upright print scores near 1, and text on its head far less.
SURE = 0.9
# Faint borders count. A frame's outline fills this much of its box, rounded corners and all.
EDGES, SQUARE = (12, 36), 0.85
SMALLEST_FRAME = 14

_lock = threading.Lock()


@cache
def _engine() -> Any:
    paths = {part: Path(rapidocr.__file__).with_name("models") / file for part, file in _MODELS.items()}
    if missing := [path.name for path in paths.values() if not path.is_file()]:
        raise ModelUnavailable(f"RapidOCR lacks {missing[0]}; install the vision extra again")
    settings = {
        "Global.log_level": "critical",
        "Global.use_cls": False,
        "Global.max_side_len": WIDEST,
        "Det.limit_side_len": 256,
    }
    return rapidocr.RapidOCR(params=settings | {f"{part}.model_path": str(path) for part, path in paths.items()})


def read(image: Image.Image) -> tuple[list[Line], list[Box]]:
    """A page that lies on its side or its head is turned first."""
    image = _narrow(image)
    lines = _lines(image)
    if lines and _legible(lines) < sum(len(each.text) for each in lines) / 2:
        turned = [_narrow(image.rotate(angle, expand=True)) for angle in (90, 180, 270)]
        readings = [(image, lines), *((each, _lines(each)) for each in turned)]
        image, lines = max(readings, key=lambda each: _legible(each[1]))
    return lines, _frames(image) if lines else []


def _narrow(image: Image.Image) -> Image.Image:
    if image.width <= WIDEST:
        return image
    return image.resize((WIDEST, max(1, image.height * WIDEST // image.width)), Image.Resampling.LANCZOS)


def _legible(lines: list[Line]) -> int:
    return sum(len(each.text) for each in lines if each.score >= SURE and each.box.width >= each.box.height / 2)


def _lines(image: Image.Image) -> list[Line]:
    lines: list[Line] = []
    if min(image.size) < SMALLEST_FRAME / 2:
        return lines
    for start in range(0, image.height, STRIP):
        top = max(0, start - OVERLAP)
        strip = image.crop((0, top, image.width, min(image.height, start + STRIP + OVERLAP)))
        with _lock:
            found = _engine()(strip)
        if not getattr(found, "txts", None):
            continue
        for corners, text, score in zip(found.boxes, found.txts, found.scores, strict=True):
            (left, upper), (right, lower) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
            box = Box(left, upper + top, right, lower + top)
            if start <= box.middle < start + STRIP and any(map(str.isalnum, text)):
                lines.append(Line(" ".join(text.split()), box, float(score)))
    return lines


def _frames(image: Image.Image) -> list[Box]:
    edges = cv2.dilate(cv2.Canny(np.asarray(image), *EDGES), np.ones((2, 2), np.uint8))
    frames = []
    for outline in cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        if min(width, height) >= SMALLEST_FRAME and cv2.contourArea(outline) >= SQUARE * (width - 1) * (height - 1):
            frames.append(Box(left, top, left + width, top + height))
    return frames
