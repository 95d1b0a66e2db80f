import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support import samples
from vision.capture.pictures import read_picture

FIXTURES = Path(__file__).parents[1] / "fixtures"
UPRIGHT = np.kron(np.array([[20, 90, 230], [160, 60, 120]], np.uint8), np.ones((32, 32), np.uint8))


def sideways(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(UPRIGHT)).convert("RGB").save(path, exif=exif)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        *((name, sideways) for name in ("photo.jpg", "photo.png", "photo.webp", "photo.avif", "Spielfeld ü 桌.JPG")),
        ("grey.jpg", Image.fromarray(UPRIGHT).save),
        ("deep.png", Image.fromarray(UPRIGHT.astype(np.uint16) * 257).save),
        ("alpha.png", Image.fromarray(UPRIGHT).convert("RGBA").save),
        ("phone.heic", lambda path: path.write_bytes((FIXTURES / "sideways.heic").read_bytes())),
    ],
)
def test_every_format_gives_the_same_upright_picture(tmp_path, name, save):
    save(tmp_path / name)
    assert np.abs(read_picture(tmp_path / name).grey.astype(int) - UPRIGHT).mean() < 2


def blank(width, height):
    Image.new("1", (width, height)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: samples.photo(0).read_bytes()[:100_000], "truncated"),
        (lambda: (FIXTURES / "sideways.heic").read_bytes()[:-40], "photo.jpg"),
        (lambda: b"", "not a whole JPEG"),
        (lambda: blank(11_000, 10_000), "100 megapixels"),
        (lambda: blank(4000, 1), "4000 x 1 pixels, too thin"),
        (lambda: blank(200, 4000), "too thin"),
    ],
)
def test_a_picture_that_cannot_be_used_is_refused(cli, tmp_path, content, cause):
    (tmp_path / "photo.jpg").write_bytes(content())
    assert cli("measure", "photo.jpg").is_refused(cause)
