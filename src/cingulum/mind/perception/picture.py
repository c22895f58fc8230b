"""Open an image safely, upright and opaque."""

import base64
import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from cingulum.errors import InvalidInput
from cingulum.records import MAX_IMAGE_BYTES

# Pillow reads many more, some by running another program.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
MAX_PIXELS = 64_000_000
# Models shrink anything larger themselves.
MODEL_SIDE = 1280


def read(path: Path) -> bytes:
    try:
        # A pipe or a device would never end.
        if not path.is_file():
            raise InvalidInput(f"{path} is not a file" if path.exists() else f"there is no file {path}")
        with path.open("rb") as file:
            return file.read(MAX_IMAGE_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"cannot read {path}: {error.strerror}") from error


def decoded(data: bytes, name: str) -> Image.Image:
    """The first frame, in RGB."""
    if len(data) > MAX_IMAGE_BYTES:
        raise InvalidInput(f"an image can have {MAX_IMAGE_BYTES // 10**6} MB, and {name} has more")
    too_large = InvalidInput(f"an image can have {MAX_PIXELS // 10**6} megapixels, and {name} has more")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height <= MAX_PIXELS:
                return _opaque(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise InvalidInput(f"{name} is not an image in one of these formats: {', '.join(FORMATS)}") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InvalidInput(f"{name} is damaged: {error}") from error
    raise too_large


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Converting would clip all but the darkest of 16 bits to white.
        levels = np.asarray(image, np.float32)
        image = Image.fromarray((levels.clip(0) * (255 / max(float(levels.max()), 1e-6))).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    ink = np.asarray(image.convert("L"))[np.asarray(image.getchannel("A")) > 127]
    ground = Image.new("RGBA", image.size, "black" if ink.size and ink.mean() > 127 else "white")
    return Image.alpha_composite(ground, image).convert("RGB")


def for_a_model(image: Image.Image) -> str:
    """A JPEG in base64, without the file's metadata, such as where it was taken."""
    small, packed = image.copy(), io.BytesIO()
    small.thumbnail((MODEL_SIDE, MODEL_SIDE))
    small.info.clear()
    small.save(packed, "JPEG", quality=85)
    return base64.b64encode(packed.getvalue()).decode()
