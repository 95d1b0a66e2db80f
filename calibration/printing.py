"""The strips, and tags for models, as vector PDF."""

from __future__ import annotations

import io
from typing import Literal

import numpy as np
from reportlab.lib.pagesizes import A4, LETTER, landscape
from reportlab.lib.units import cm
from reportlab.pdfgen.canvas import Canvas

from calibration.strips import LENGTH_CM, LETTERS, TAG_CM, WIDTH_CM, offset_cm
from calibration.tags import tag_cells

Paper = Literal["a4", "letter"]
CARD_CM = (8.56, 5.398)  # ISO/IEC 7810 ID-1
_PLACES = ("near left corner", "near right corner", "far right corner", "far left corner", "far edge", "near edge")


def _canvas(file: io.BytesIO, paper: Paper, title: str) -> tuple[Canvas, float, float]:
    width, height = landscape(A4 if paper == "a4" else LETTER)
    canvas = Canvas(file, pagesize=(width, height), invariant=True)
    canvas.setTitle(title)
    canvas.setViewerPreference("PrintScaling", "None")
    return canvas, width, height


def _draw_tag(canvas: Canvas, tag_id: int, x: float, y: float, side: float) -> None:
    """One path for all the cells, so that no seam shows between them."""
    path = canvas.beginPath()
    for row, column in np.argwhere(tag_cells(tag_id)):
        path.rect(x + (column - 4) * side / 8, y + (3 - row) * side / 8, side / 8, side / 8)
    canvas.drawPath(path, stroke=0, fill=1, fillMode=1)


def _draw_outline(canvas: Canvas, x: float, y: float, width: float, height: float, radius: float = 0) -> None:
    canvas.setLineWidth(0.4)
    canvas.setStrokeGray(0.55)
    canvas.roundRect(x - width / 2, y - height / 2, width, height, radius)


def _draw_strip(canvas: Canvas, number: int, x: float, y: float) -> None:
    _draw_outline(canvas, x, y, LENGTH_CM * cm, WIDTH_CM * cm)
    for tag_id in (2 * number, 2 * number + 1):
        _draw_tag(canvas, tag_id, x + offset_cm(tag_id)[0] * cm, y, TAG_CM * cm)
    # The card stands upright between the tags, a full cell clear of each.
    _draw_outline(canvas, x, y, CARD_CM[1] * cm, CARD_CM[0] * cm, 0.318 * cm)
    canvas.setFont("Helvetica-Bold", 64)
    canvas.drawCentredString(x, y + 1.2 * cm, LETTERS[number])
    canvas.setFont("Helvetica-Bold", 11)
    canvas.drawCentredString(x, y + 0.3 * cm, _PLACES[number])
    canvas.setFont("Helvetica", 8.5)
    place = "Flush with the table's near edge" if number < 2 else "Flat, any way round; no measuring"
    for row, line in enumerate([place, "", "A bank card must fit this outline.", "If not, print at 100% (actual size)."]):
        canvas.drawCentredString(x, y - (0.3 + 0.55 * row) * cm, line)


def strips_pdf(paper: Paper = "a4") -> bytes:
    file = io.BytesIO()
    canvas, width, height = _canvas(file, paper, "Tapeless marker strips")
    for number in range(len(LETTERS)):
        _draw_strip(canvas, number, width / 2, height / 2 + (0.5 - number % 2) * (WIDTH_CM + 0.6) * cm)
        if number % 2:
            canvas.setFont("Helvetica", 8)
            canvas.drawCentredString(width / 2, height / 2 - 3, "Tapeless: print on matt paper and cut along the long outlines.")
            canvas.showPage()
    canvas.save()
    return file.getvalue()


def model_tags_pdf(tag_ids: range, tag_cm: float, paper: Paper = "a4") -> bytes:
    """Tags to cut out, each with a white margin of one cell and an arrow for its forward direction."""
    file = io.BytesIO()
    canvas, width, height = _canvas(file, paper, "Tapeless model tags")
    side, pitch = tag_cm * cm, tag_cm * cm * 1.25 + 0.8 * cm
    columns, rows = int((width - 2 * cm) // pitch), int((height - 2 * cm) // pitch)
    for index, tag_id in enumerate(tag_ids):
        if index and index % (columns * rows) == 0:
            canvas.showPage()
        x, y = cm + (index % columns + 0.5) * pitch, height - cm - (index // columns % rows + 0.5) * pitch
        _draw_tag(canvas, tag_id, x, y, side)
        _draw_outline(canvas, x, y, side * 1.25, side * 1.25)
        canvas.setFont("Helvetica", 7)
        canvas.drawCentredString(x, y - side * 0.625 - 9, f"{tag_id}  front >")
    canvas.save()
    return file.getvalue()
