"""Draws marks and rulings on a photo, in perspective."""

from __future__ import annotations

import io
import itertools
import textwrap
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from game.drawing.marks import Mark
from game.storage.files import write_file
from rules.errors import InputError

Colour = tuple[int, int, int]
Projection = Callable[[np.ndarray, float], np.ndarray]
TONES: dict[str, Colour] = {
    "side-0": (255, 140, 50),
    "side-1": (70, 190, 255),
    "side-2": (215, 130, 255),
    "side-3": (200, 230, 90),
    "side-none": (235, 235, 235),
    "": (255, 255, 255),
    "violation": (255, 60, 70),
    "too-close": (255, 215, 50),
    "notice": (200, 180, 255),
    "ok": (80, 230, 130),
}
_INK = (18, 20, 24)
# Line width in units, opacity of the fill, and whether the line is dashed.
_STYLES = {
    "terrain": (1, 0, True),
    "zone": (1, 0.14, False),
    "range": (1.5, 0.1, True),
    "base": (1.3, 0, False),
    "base-unsure": (1.3, 0, True),
    "move": (1, 0, False),
    "link": (1, 0, False),
    "sight": (2, 0, False),
    "finding": (2.2, 0, False),
}
_FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP"}


def _font(size_px: float) -> ImageFont.FreeTypeFont:
    with (files("reportlab") / "fonts" / "VeraBd.ttf").open("rb") as file:
        return ImageFont.truetype(file, round(size_px))  # type: ignore[arg-type]


def _fixed(points_px: np.ndarray) -> np.ndarray:
    """In sixteenths of a pixel, as OpenCV draws with `shift=4`."""
    return np.round(np.clip(points_px, -1e5, 1e5) * 16).astype(np.int32)


def _dashes(line_px: np.ndarray, dash_px: float) -> list[np.ndarray]:
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(line_px, axis=0), axis=1))]
    stops = np.arange(0, min(along[-1], 2e4), dash_px * 1.8)[:, None] + np.linspace(0, dash_px, 3)
    return list(np.dstack([np.interp(stops, along, line_px[:, axis]) for axis in (0, 1)]))


def _draw_shapes(rgb: np.ndarray, marks: Sequence[Mark], project: Projection, unit: float) -> None:
    drawn = [(mark, [project(ring, mark.z_cm) for ring in mark.rings_cm]) for mark in marks if mark.kind in _STYLES]
    for opacity in {_STYLES[mark.kind][1] for mark, _ in drawn} - {0}:
        layer = rgb.copy()
        for mark, rings in drawn:
            if _STYLES[mark.kind][1] == opacity:
                cv2.fillPoly(layer, [_fixed(ring) for ring in rings], TONES[mark.tone], shift=4)
        cv2.addWeighted(layer, opacity, rgb, 1 - opacity, 0, rgb)
    for mark, rings in drawn:
        width, _, dashed = _STYLES[mark.kind]
        if mark.kind == "move" and (length := np.linalg.norm(back := rings[0][-2] - rings[0][-1])) > 0:
            back = back / length * 9 * unit
            rings = [
                *rings,
                rings[0][-1] + np.array([back + back[::-1] * (0.45, -0.45), (0, 0), back - back[::-1] * (0.45, -0.45)]),
            ]
        if dashed or (mark.kind == "sight" and mark.tone != "ok"):
            rings = [dash for ring in rings for dash in _dashes(ring, 6 * unit)]
        for colour, thickness in ((_INK, width * unit + 2), (TONES[mark.tone], width * unit)):
            cv2.polylines(rgb, [_fixed(ring) for ring in rings], False, colour, max(round(thickness), 2), cv2.LINE_AA, 4)


def _draw_labels(
    canvas: ImageDraw.ImageDraw, marks: Sequence[Mark], project: Projection, unit: float, keep_clear: np.ndarray
) -> None:
    """Rulings choose their places first. Each label takes the nearest spot that covers no other label and fewest bases."""
    taken = np.zeros((0, 4))
    for mark in sorted((m for m in marks if m.label), key=lambda m: (m.kind in ("label", "terrain"), m.kind == "terrain")):
        quiet, font = mark.kind == "terrain", _font((11 if mark.kind == "terrain" else 13 if mark.kind == "label" else 15) * unit)
        anchor = project(mark.rings_cm[0], mark.z_cm).mean(0)
        half = np.array([font.getlength(mark.label[:40]) / 2 + 4 * unit, font.size / 2 + 3 * unit])
        steps = np.array(sorted(itertools.product(range(-3, 4), range(-6, 7)), key=lambda step: np.hypot(2 * step[0], step[1])))
        spots = anchor + steps * (half[0] / 2 + 4 * unit, half[1] * 1.2)
        boxes = np.c_[spots - half, spots + half]
        clashes = ((boxes[:, None, :2] < taken[:, 2:]) & (boxes[:, None, 2:] > taken[:, :2])).all(2).sum(1)
        covers = (np.abs(spots[:, None] - keep_clear) < half + 10 * unit).all(2).sum(1)
        best = (clashes * 9 + covers + np.arange(len(spots)) / 100).argmin()
        taken = np.vstack([taken, boxes[best]])
        if quiet:
            canvas.text(tuple(spots[best]), mark.label[:40], TONES[""], font, "mm", stroke_width=round(unit), stroke_fill=_INK)
            continue
        if best and mark.kind != "label":
            canvas.line([tuple(anchor), tuple(spots[best])], TONES[mark.tone], max(round(unit), 1))
        ruling = mark.kind != "label"
        canvas.rounded_rectangle(tuple(boxes[best]), 4 * unit, TONES[mark.tone] if ruling else (*_INK, 205))
        canvas.text(tuple(spots[best]), mark.label[:40], _INK if ruling else TONES[mark.tone], font, "mm")


def _draw_legend(
    canvas: ImageDraw.ImageDraw, size_wh: tuple[int, int], lines: Sequence[tuple[str, str]], unit: float, keep_clear: np.ndarray
) -> None:
    """In the corner where it hides fewest models."""
    font, shown = _font(13 * unit), [*lines[:6], *[("", f"and {len(lines) - 6} more")] * (len(lines) > 6)]
    rows = [(tone, row) for tone, text in shown for row in textwrap.wrap(text, 92, subsequent_indent="    ", max_lines=3)]
    extent = np.array([max(font.getlength(row) for _, row in rows) + 20 * unit, (len(rows) * 18 + 14) * unit])
    corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) * np.maximum(size_wh - extent, 0)
    hidden = ((keep_clear >= corners[:, None]) & (keep_clear <= (corners + extent)[:, None])).all(2).sum(1)
    left, top = corners[hidden.argmin()]
    canvas.rectangle((left, top, left + extent[0], top + extent[1]), (*_INK, 215))
    for number, (tone, row) in enumerate(rows):
        canvas.text((left + 10 * unit, top + (8 + number * 18) * unit), row, TONES[tone], font)


def annotate(
    rgb: np.ndarray, project: Projection, marks: Sequence[Mark], legend: Sequence[tuple[str, str]] = (), *, shown_px: int = 1500
) -> Image.Image:
    """`project` takes table points and their level to pixels; `legend` holds a tone and a sentence for each ruling.

    Lines and words are sized to be read when the picture is `shown_px` wide.
    """
    unit, drawn = max(max(rgb.shape) / shown_px, 0.8), rgb.copy()
    _draw_shapes(drawn, marks, project, unit)
    image = Image.fromarray(drawn)
    canvas = ImageDraw.Draw(image, "RGBA")
    bases = np.array([project(m.rings_cm[0], m.z_cm).mean(0) for m in marks if m.kind.startswith("base")]).reshape(-1, 2)
    _draw_labels(canvas, marks, project, unit, bases)
    if legend:
        _draw_legend(canvas, image.size, legend, unit, bases)
    return image


def encoded(image: Image.Image, kind: str, **options: Any) -> bytes:
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path} does not say what kind of picture to write; end its name in .jpg, .png or .webp.")
    return _FORMATS[path.suffix.lower()]


def save_picture(image: Image.Image, path: Path) -> None:
    write_file(path, encoded(image, picture_format(path), quality=90, compress_level=3))
