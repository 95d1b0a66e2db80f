"""Calibrates one picture, leaving out the tags that do not fit and saying what to move when too few are left."""

from __future__ import annotations

import cmath
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Camera
from calibration.errors import CalibrationError, MirroredError, NoMarkersError
from calibration.frame import Lying, Tie, table_frame
from calibration.lens import Hints
from calibration.solve import Sheet, Solution, as_complex, solve
from calibration.strips import LETTERS, TAG_CM, Strip, offset_cm, strips_among
from calibration.tags import Tag, find_tags

MIN_STRIPS, MIN_SURVEYED, MAX_TAGS = 3, 4, 60
_CLOSER_LOOK_PX = 4200
# One sigma of any distance, as a share of it, from what no picture of the strips can show.
PRINTER_SIGMA = 0.002  # a printer stretches a page by up to 0.3% or so; a known distance removes this
UNEVEN_SIGMA = 0.001  # boards that do not lie level, and ripples in a lens


@dataclass(frozen=True)
class Survey:
    """The user's own tags, with their measured centres."""

    tag_cm: float
    tags_cm: dict[int, tuple[float, float]]


@dataclass(frozen=True)
class Calibration:
    camera: Camera
    tags_cm: dict[int, tuple[float, float]]
    tie: Tie = "both"
    advice: tuple[str, ...] = ()
    tags: tuple[Tag, ...] = ()  # as they were read

    def rescaled(self, factor: float) -> Calibration:
        """Corrected for strips that were printed `factor` times their proper size."""
        tags_cm = {tag_id: (x * factor, y * factor) for tag_id, (x, y) in self.tags_cm.items()}
        return replace(self, camera=self.camera.reframed(np.zeros(2), 0, factor), tags_cm=tags_cm)


def _letters(sheets: list[Sheet]) -> list[str]:
    return sorted({Strip(sheet.tags).letter for sheet in sheets})


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _enough(sheets: list[Sheet], surveyed: bool) -> bool:
    tags = sum(len(sheet.tags) for sheet in sheets)
    return tags >= MIN_SURVEYED and (surveyed or len(_letters(sheets)) >= MIN_STRIPS)


def _is_line(points: np.ndarray) -> bool:
    spread = np.linalg.svd(points - points.mean(0), compute_uv=False)
    return bool(spread[1] <= 0.07 * spread[0])


def _misfit(solution: Solution) -> float:
    """Above 1, some tag is covered, bent, raised or not the size it should be."""
    allowed_px = max(0.7, max(solution.camera.size_wh) / 4500)
    return max(max(solution.misses_px.values()) / max(allowed_px, 4.5 * solution.sigma_px), solution.sigma_px / allowed_px * 2)


def _without_misfits(sheets: list[Sheet], tag_cm: float, size_wh: tuple[int, int], hints: Hints) -> Solution | None:
    """Drops a tag or a whole strip at a time, whichever helps most, for as long as that helps much."""
    surveyed, best = len(sheets) == 1, solve(sheets, tag_cm, size_wh, hints)
    usable_px = max(1.2, max(size_wh) / 2000)
    for _ in range(4):
        if best and _misfit(best) <= 1:
            break
        misses = best.misses_px if best else {}
        suspects = sorted((tag for sheet in sheets for tag in sheet.tags), key=lambda tag: -misses.get(tag, 0))[:3]
        trials = [[rest for sheet in sheets if (rest := sheet.without(tag)).tags] for tag in suspects]
        if not best or best.sigma_px > 0.25:
            trials += [[sheet for sheet in sheets if sheet is not suspect] for suspect in sheets]
        found = [s for trial in trials if _enough(trial, surveyed) and (s := solve(trial, tag_cm, size_wh, hints))]
        if not found:
            break
        better = min(found, key=lambda s: (s.sigma_px + max(s.misses_px.values()) / 8) / len(s.misses_px) ** 2)
        usable = best and best.sigma_px <= usable_px
        if (
            best
            and usable
            and better.sigma_px > 0.75 * best.sigma_px
            and max(better.misses_px.values()) > 0.75 * max(misses.values())
        ):
            break
        best, sheets = better, better.sheets
    return best if best and best.sigma_px <= usable_px else None


def from_strips(tags: list[Tag], size_wh: tuple[int, int], hints: Hints, width_cm: float | None = None) -> Calibration:
    strips = strips_among(sorted(tags, key=lambda tag: -tag.area_px)[:MAX_TAGS])
    sheets = [Sheet(strip.tags, np.array([offset_cm(tag.id) for tag in strip.tags])) for strip in strips]
    seen = _letters(sheets)
    if not seen:
        raise NoMarkersError(
            "No marker strips are in the picture: lay one near each corner of the table, uncovered and "
            "out of glare, and move closer if they look tiny (`tapeless strips` prints them)."
        )
    if not _enough(sheets, False):
        whole = "" if len(seen) < MIN_STRIPS else ", none of them whole,"
        raise NoMarkersError(
            f"Only strip{'s' * (len(seen) > 1)} {_listed(seen)}{whole} can be read, and three are needed: "
            "uncover the others, tilt the lamp away from them or bring them into the picture."
        )
    if len(sheets) > 2 * len(LETTERS):
        raise CalibrationError("The picture shows many copies of the strips' tags: take away all but one set of strips.")
    if _is_line(np.array([tag.centre_px for sheet in sheets for tag in sheet.tags])):
        raise CalibrationError(f"Strips {_listed(seen)} lie in one line: move one to the opposite side of the table.")
    solution = _without_misfits(sheets, TAG_CM, size_wh, hints)
    if solution is None:
        raise CalibrationError(
            f"Strips {_listed(seen)} do not fit one flat table: lay them flat on the surface, off any "
            "terrain, and use strips from one printing."
        )

    lying = [
        Lying(Strip(sheet.tags).letter, complex(x, y), cmath.rect(1, turn))
        for sheet, (x, y, turn) in zip(solution.sheets, solution.poses, strict=True)
    ]
    frame = table_frame(lying, rightwards=complex(*solution.camera.axes[0, :2]), width_cm=width_cm)
    tags_cm = {}
    # Of two copies, the one on the table, and then the one nearer to A's edge, is written last.
    for strip in sorted(lying, key=lambda strip: -abs(frame.of(strip.centre).imag)):
        for tag_id in (2 * LETTERS.index(strip.letter), 2 * LETTERS.index(strip.letter) + 1):
            centre = frame.of(strip.centre + strip.along * complex(as_complex(offset_cm(tag_id))))
            tags_cm[tag_id] = (centre.real, centre.imag)
    camera = solution.camera.reframed(np.array([frame.origin.real, frame.origin.imag]), cmath.phase(frame.x_axis))

    advice = []
    if doubted := sorted({s.letter for s in strips if any(tag not in solution.misses_px for tag in s.tags)}):
        advice.append(f"A tag of strip {_listed(doubted)} did not fit and was left out: lay it flat and uncover it.")
    if len(_letters(solution.sheets)) == MIN_STRIPS:
        advice.append("Only three strips were used, so error bars are wider: lay one near each corner.")
    if missing := [letter for letter in "AB" if letter not in _letters(solution.sheets)]:
        effect = "approximate" if frame.tie == "one" else "arbitrary"
        advice.append(f"Without strip {_listed(missing)} the table's origin is {effect}; distances are not affected.")
    return Calibration(
        camera.with_scale_doubt(UNEVEN_SIGMA), dict(sorted(tags_cm.items())), frame.tie, tuple(advice), tuple(tags)
    )


def from_survey(tags: list[Tag], size_wh: tuple[int, int], hints: Hints, survey: Survey) -> Calibration:
    """A repeated id is left out, since nothing says which copy was surveyed."""
    ids = [tag.id for tag in tags]
    known = tuple(tag for tag in tags if tag.id in survey.tags_cm and ids.count(tag.id) == 1)
    if len(known) < MIN_SURVEYED:
        repeated = sorted({str(tag_id) for tag_id in ids if tag_id in survey.tags_cm and ids.count(tag_id) > 1})
        cure = f"take away the spare copies of tag {_listed(repeated)}" if repeated else "uncover more tag36h11 tags"
        raise NoMarkersError(f"Only {len(known)} of the surveyed tags can be used, and four are needed: {cure}.")
    sheet = Sheet(known, np.array([survey.tags_cm[tag.id] for tag in known]))
    if _is_line(sheet.centres_cm):
        raise CalibrationError("The surveyed tags in view lie in one line: add one on the opposite side of the table.")
    solution = _without_misfits([sheet], survey.tag_cm, size_wh, hints)
    if solution is None:
        raise CalibrationError(
            "The tags do not lie where the survey says: check its centres and `tag_cm`, and that y runs "
            "a quarter turn anticlockwise from x."
        )
    advice = [f"Tag {tag.id} is not where the survey says and was left out." for tag in known if tag not in solution.misses_px]
    return Calibration(solution.camera, dict(survey.tags_cm), "both", tuple(advice), tuple(tags))


def calibrate(
    grey: np.ndarray, tags: list[Tag], hints: Hints, *, survey: Survey | None = None, width_cm: float | None = None
) -> Calibration:
    """Calibrates a grey picture by strips or surveyed tags, looking closer if `tags` are few. Raises `CalibrationError`."""
    wanted = set(survey.tags_cm if survey else range(2 * len(LETTERS)))

    def count(tags: list[Tag]) -> int:
        return sum(tag.id in wanted for tag in tags)

    if not count(tags) and count(find_tags(grey[:, ::-1].copy())) >= 2:
        raise MirroredError("The picture is mirrored: switch off mirroring in the camera app, or flip the picture back.")
    small = any(tag.side_px < max(grey.shape) / 70 for tag in tags if tag.id in wanted)
    if max(grey.shape) > 2048 and count(tags) < len(wanted) and (small or count(tags) < 8):
        tags = max(tags, find_tags(grey, search_px=_CLOSER_LOOK_PX), key=count)
    size_wh = (grey.shape[1], grey.shape[0])
    return from_survey(tags, size_wh, hints, survey) if survey else from_strips(tags, size_wh, hints, width_cm)
