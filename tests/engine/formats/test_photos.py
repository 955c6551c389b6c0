import io
import struct
import sys
import threading
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from engine.formats import pixels
from engine.formats.photos import match_photos, read_photos
from engine.formats.pixels import LONGEST_SIDE
from engine.model.errors import PilewiseError


def test_photos_come_in_upright_reduced_and_in_natural_order(tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x0110] = 6, "a camera"  # turned a quarter
    Image.new("RGB", (2000, 1000), "red").save(tmp_path / "10.JPG", exif=exif)
    Image.new("RGBA", (20, 20)).save(tmp_path / "9.png")
    Image.fromarray(np.full((20, 20), 32768, np.uint16)).save(tmp_path / "grey.png")
    Image.new("RGB", (20, 20)).save(tmp_path / "9.tif")
    (tmp_path / "torn.jpg").write_bytes((tmp_path / "10.JPG").read_bytes()[:3000])
    (tmp_path / "notes.txt").write_text("no photo")
    photos = read_photos(tmp_path)
    images = {name: Image.open(io.BytesIO(data)) for name, data in photos.by_name.items()}
    assert list(images) == ["9", "10", "grey"]
    assert images["10"].size == (LONGEST_SIDE // 2, LONGEST_SIDE)
    assert not images["10"].getexif()
    assert images["9"].getpixel((5, 5)) == (255, 255, 255)
    assert images["grey"].getpixel((5, 5)) == (128, 128, 128)
    assert [text.split()[0] for text in photos.skipped] == ["9.tif", "torn.jpg"]


def test_a_folder_without_photos_is_named(tmp_path):
    with pytest.raises(PilewiseError, match="no photos"):
        read_photos(tmp_path)


def test_names_match_exactly_or_without_doubt():
    found = match_photos(["4", "7", "apple", "004"], ["004", "07", "007", "Apple"])
    assert found == {"004": "004", "apple": "Apple"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_no_text_still_gives_a_storable_id(tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "Jos\udce9.png")
    assert list(read_photos(tmp_path).by_name) == ["Jos?"]


def colour_of(file):
    return Image.open(io.BytesIO(pixels.reduced_photo(file))).getpixel((4, 4))


@pytest.mark.parametrize(
    ("half", "kind"),
    [(2048, np.uint16), (8192, np.uint16), (0.5, np.float32), (128, np.float32), (128, np.int32)],
)
def test_deep_grey_is_neither_black_nor_white(tmp_path, half, kind):
    Image.fromarray(np.full((20, 20), half, kind)).save(tmp_path / "a.tif")
    assert colour_of(tmp_path / "a.tif") == pytest.approx((128, 128, 128), abs=2)


def write_colour_tiff(path, colour, compressed):
    """Of 16 bits, which Pillow cannot write."""
    data = np.tile(np.array(colour, "<u2"), 64).tobytes()
    data = zlib.compress(data) if compressed else data
    tags = {
        256: 8,
        257: 8,
        258: 16,
        259: 8 if compressed else 1,
        262: 2,
        273: 8,
        277: 3,
        278: 8,
        279: len(data),
    }
    entries = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items())
    directory = struct.pack("<H", len(tags)) + entries + bytes(4)
    path.write_bytes(b"II*\0" + struct.pack("<I", 8 + len(data)) + data + directory)


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("white", [4095, 65535])
def test_deep_colour(tmp_path, white, compressed):
    write_colour_tiff(tmp_path / "a.tif", (white, white * 0.53, white * 0.27), compressed)
    assert colour_of(tmp_path / "a.tif") == pytest.approx((255, 135, 69), abs=3)


def test_a_colour_profile_is_honoured(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    for name, profile in (("a.jpg", swapped), ("b.png", swapped), ("c.jpg", b"broken")):
        Image.new("RGB", (9, 9), (200, 0, 0)).save(tmp_path / name, icc_profile=profile)
    assert [colour_of(tmp_path / name) for name in ("a.jpg", "b.png")] == [
        pytest.approx((0, 0, 200), abs=4)
    ] * 2
    assert colour_of(tmp_path / "c.jpg") == pytest.approx((200, 0, 0), abs=4)


def test_large_files_are_decoded_one_at_a_time_and_the_largest_refused(tmp_path, monkeypatch):
    for number in range(5):
        Image.new("RGB", (50 + 60 * (number == 4), 50)).save(tmp_path / f"{number}.png")
    small, busy, overlapped = pixels._small, threading.Lock(), []

    def watched(*arguments):
        overlapped.append(busy.locked())
        with busy:
            threading.Event().wait(0.02)
            return small(*arguments)

    for name, value in (("_small", watched), ("LARGE_PIXELS", 100), ("MOST_PIXELS", 5000)):
        monkeypatch.setattr(pixels, name, value)
    (skipped,) = read_photos(tmp_path).skipped
    assert (overlapped, skipped.startswith("4.png (too large")) == ([False] * 4, True)
