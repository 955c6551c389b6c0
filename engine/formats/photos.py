"""A folder of photos, as reduced copies to keep in a study."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from natsort import natsorted

from engine.formats.pixels import reduced_photo
from engine.model.errors import PilewiseError
from engine.model.ids import IdFinder
from engine.model.progress import Progress, no_progress
from engine.model.study import check_size
from engine.model.text import readable

WORKERS = 4  # Pillow lets go of Python's lock while it decodes
# The last three cannot be read, but must be named and not passed over in silence.
SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".avif",
            ".heic", ".heif", ".dng"}  # fmt: skip


@dataclass(frozen=True)
class Photos:
    by_name: dict[str, bytes]
    skipped: list[str]  # each file's name, with the reason


def read_photos(folder: Path, progress: Progress = no_progress) -> Photos:
    try:
        files = [f for f in folder.iterdir() if f.suffix.lower() in SUFFIXES and f.name[0] != "."]
    except OSError as error:
        raise PilewiseError(f"Cannot read {folder}: {error.strerror}.") from error
    if not files:
        raise PilewiseError(f"There are no photos in {folder}. Folders inside it are not searched.")
    check_size(len(files), 0)
    files, photos = natsorted(files, key=lambda file: file.name), Photos({}, [])
    pool = ThreadPoolExecutor(WORKERS)
    try:
        for done, (file, photo) in enumerate(zip(files, pool.map(_reduced, files), strict=True)):
            name = normalize("NFC", readable(file.stem).strip())  # macOS spells é as two characters
            if isinstance(photo, PilewiseError):
                photos.skipped.append(f"{file.name} ({photo})")
            elif name in photos.by_name or not name:
                photos.skipped.append(f"{file.name} (another photo has this name)")
            else:
                photos.by_name[name] = photo
            progress(done / len(files))
    finally:
        pool.shutdown(cancel_futures=True)
    return photos


def match_photos(names: Iterable[str], cards: Iterable[str]) -> dict[str, str]:
    """Each photo's card: the exact ID, or the only one that differs in case or leading zeros."""
    names, ids = list(names), dict.fromkeys(cards)
    matches = {name: name for name in names if name in ids}
    free: dict[str, list[str]] = {}
    for card in (card for card in ids if card not in matches):
        free.setdefault(card.casefold(), []).append(card)
    finder = IdFinder(free)
    for name in (name for name in names if name not in ids):
        if len(candidates := free.get(finder.find(name.casefold()) or "", [])) == 1:
            matches[name] = candidates.pop()
    return matches


def _reduced(file: Path) -> bytes | PilewiseError:
    try:
        return reduced_photo(file)
    except PilewiseError as error:  # one bad file must not stop the others
        return error
