"""One picture file as the small sRGB JPEG that a study keeps."""

import io
import threading
from contextlib import nullcontext, suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps

from engine.model.errors import PilewiseError, TooLarge

LONGEST_SIDE = 640
MOST_PIXELS = 250_000_000
LARGE_PIXELS = 25_000_000  # larger pictures are decoded one at a time, to bound the memory
WHITES = (255, 4095, 16383, 65535)  # cameras put 8, 12 or 14 bits into a file's 16
Image.MAX_IMAGE_PIXELS = MOST_PIXELS
_one_at_a_time = threading.Lock()


def reduced_photo(file: Path) -> bytes:
    """Upright, and with none of the camera's metadata, such as where it was taken."""
    too_large = TooLarge(f"too large: over {MOST_PIXELS // 10**6} megapixels")
    try:
        with Image.open(file) as original:
            if original.width * original.height > MOST_PIXELS:
                raise too_large
            scale = min(1, LONGEST_SIDE / max(original.size))
            size = round(original.width * scale) or 1, round(original.height * scale) or 1
            original.draft(None, size)
            is_large = original.width * original.height > LARGE_PIXELS
            with _one_at_a_time if is_large else nullcontext():
                image = _small(original, file)
                original.close()
        image = _in_srgb(ImageOps.exif_transpose(image))
        paper = Image.new("RGB", image.size, "white")
        paper.paste(image, mask=image if image.mode == "RGBA" else None)
        paper.save(out := io.BytesIO(), "JPEG", quality=85)
        return out.getvalue()
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise PilewiseError("damaged, or of a kind that cannot be read") from error


def _small(original: Image.Image, file: Path) -> Image.Image:
    """With 8 bits, and the original's profile and orientation."""
    has_16_bits = original.mode == "RGB" and ";16" in str(getattr(original, "tile", ""))
    original.load()
    info, image = {**original.info, "exif": original.getexif().tobytes()}, original
    if image.mode.startswith(("I", "F")):
        image = _to_8_bits(np.asarray(image))
    elif has_16_bits and 256 * np.max(image.getextrema()) < WHITES[2]:
        image = _to_8_bits(np.asarray(image, np.uint16) << 8 | _low_bytes(file))
    elif image.has_transparency_data or image.mode not in ("RGB", "L", "CMYK"):
        mode = "RGBA" if image.has_transparency_data else "RGB"
        image = image if image.mode == mode else image.convert(mode)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    small = image.copy()
    small.info = {name: info[name] for name in ("exif", "icc_profile") if name in info}
    return small


def _to_8_bits(values: np.ndarray) -> Image.Image:
    """A plain conversion would clip 16 bits to white, and leave fractions of 1 black."""
    step = max(1, max(values.shape[:2]) // (4 * LONGEST_SIDE))
    is_fraction, values = values.dtype.kind == "f", np.nan_to_num(values[::step, ::step], posinf=0)
    brightest = values.max()
    white = (
        1
        if is_fraction and brightest < 4
        else next((w for w in WHITES if brightest <= w), brightest)
    )
    return Image.fromarray((values * np.float32(255 / white)).clip(0, 255).round().astype(np.uint8))


def _low_bytes(file: Path) -> np.ndarray:
    """Pillow keeps the high bytes of 16-bit colour. With their order swapped, it gives the low."""
    swapped = {"RGB;16B": "RGB;16L", "RGB;16L": "RGB;16B", "RGB;16N": "RGB;16B"}
    with Image.open(file) as image:
        for place, tile in enumerate(image.tile):
            mode, *rest = tile.args if isinstance(tile.args, tuple) else (tile.args,)
            image.tile[place] = tile._replace(args=(swapped.get(str(mode), mode), *rest))
        return np.asarray(image)


def _in_srgb(image: Image.Image) -> Image.Image:
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile := image.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):  # a broken profile is no reason to lose the photo
            target = ImageCms.createProfile("sRGB")
            return (
                ImageCms.profileToProfile(image, io.BytesIO(profile), target, outputMode=mode)
                or image
            )
    return image.convert(mode)
