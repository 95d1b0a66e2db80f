"""From a tap on a piece of terrain to its outline on the ground."""

from __future__ import annotations

import itertools

import cv2
import numpy as np
import shapely
from shapely.affinity import rotate

from vision.detection.glances import Glance
from vision.view import View, usable

MOST_CORNERS = 10
_REACH_CM = 36.0  # from the tap, within which a piece is looked for
_FINGER_CM, _GAP_CM, _SLACK_CM = 0.8, 2.0, 5.0  # the spot that was tapped, gaps within a piece, and the network's error
_LEAST_BELIEF, _SHARE_OF_PEAK, _NECK = 0.15, 0.5, 0.6
_UNAIDED_CM = 7.0  # the radius that colours start from, where the network sees nothing
_LEAST_CM2, _BOXY = 3.0, 0.9  # the latter is the share of its rectangle that a piece must fill to be taken for one
_TALL = 2.5  # how tall a piece is taken to be at most, for its width
_GROUNDED = 0.5  # a spot that is less likely than this to be under the piece, for its showing it, is hidden by a roof


def _disc(radius_px: float) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius_px) + 1,) * 2)


def _part_at(mask: np.ndarray, spot: np.ndarray, gap_px: float) -> np.ndarray:
    """What touches a spot, with its small gaps closed."""
    closed = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, _disc(gap_px / 2), borderValue=0) | mask
    labels = cv2.connectedComponents(closed)[1]
    return np.isin(labels, labels[spot & (closed > 0)])


def _believed(belief: np.ndarray, spot: np.ndarray, px_per_cm: float) -> np.ndarray:
    near = cv2.dilate(spot.astype(np.uint8), _disc(_GAP_CM / 2 * px_per_cm)) > 0
    least = max(_SHARE_OF_PEAK * float(belief[near].max()), _LEAST_BELIEF)
    part = _part_at(belief > least, near, _GAP_CM * px_per_cm).astype(np.uint8)
    # Neighbours hang on by necks that are much thinner than the piece is near the tap.
    neck = _disc(_NECK * float(cv2.distanceTransform(part, cv2.DIST_L2, 3)[near].max()))
    core = _part_at(cv2.erode(part, neck) > 0, near, 0)
    return (cv2.dilate(core.astype(np.uint8), neck) > 0) & (part > 0)


def _silhouette(rgb: np.ndarray, seen: np.ndarray, believed: np.ndarray, spot: np.ndarray, px_per_cm: float) -> np.ndarray:
    """The network says roughly where the piece is, and its colours say where it ends."""
    aided = believed.sum() > _LEAST_CM2 * px_per_cm**2
    start = (believed | spot).astype(np.uint8) if aided else cv2.dilate(spot.astype(np.uint8), _disc(_UNAIDED_CM * px_per_cm))
    away_cm = cv2.distanceTransform(1 - start, cv2.DIST_L2, 3) / px_per_cm
    slack_cm = _SLACK_CM if aided else _UNAIDED_CM
    labels = np.where(start > 0, cv2.GC_PR_FGD, np.where(away_cm < slack_cm, cv2.GC_PR_BGD, cv2.GC_BGD)).astype(np.uint8)
    labels[~seen] = cv2.GC_BGD
    labels[spot] = cv2.GC_FGD
    left, top, width, height = cv2.boundingRect((away_cm < 2 * slack_cm).astype(np.uint8))
    window = np.s_[top : top + height, left : left + width]
    part = np.ascontiguousarray(labels[window])
    if np.isin(part, (cv2.GC_BGD, cv2.GC_PR_BGD)).sum() < 25:
        return np.zeros_like(spot)
    cv2.setRNGSeed(0)  # the same tap gives the same outline
    cv2.grabCut(
        np.ascontiguousarray(rgb[window]), part, (0, 0, 0, 0), np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK
    )
    labels[window] = part
    cut = cv2.morphologyEx(labels & 1, cv2.MORPH_OPEN, _disc(0.4 * px_per_cm))
    found = _part_at(cut > 0, spot, _GAP_CM * px_per_cm)
    return believed if aided and found.sum() < _LEAST_CM2 * px_per_cm**2 else found


def _footing(silhouette: shapely.Polygon, lean: np.ndarray) -> shapely.Polygon:
    """What stands up is smeared away from the camera. One picture does not say how far, so its width stands in for its depth."""
    if (slope := float(np.linalg.norm(lean))) < 0.05:
        return silhouette
    away = lean / slope
    local = shapely.get_coordinates(silhouette) @ (axes := np.array([away, (-away[1], away[0])])).T
    length, width = np.ptp(local, axis=0)
    smear = min(max(length - width, 0), _TALL * width * slope)
    # Its near side is true, and its far side is taken to mirror that.
    middle = (local.min(0) + local.max(0) - (smear, 0)) / 2 @ axes
    near = silhouette & shapely.Polygon(middle + np.array([(0, -1), (0, 1), (-1, 1), (-1, -1)]) @ axes * length)
    return (near | rotate(near, 180, tuple(middle))).convex_hull if smear else silhouette


def _corners(shape: shapely.Polygon) -> np.ndarray:
    """Few enough to be dragged."""
    box = shapely.oriented_envelope(shape)
    if shape.area > _BOXY * box.area:
        return shapely.get_coordinates(box)[:-1]
    tries = (shapely.get_coordinates(shape.simplify(0.3 * 1.3**step))[:-1] for step in itertools.count())
    return next(corners for corners in tries if len(corners) <= MOST_CORNERS)


def piece_at(view: View, tap_cm: np.ndarray) -> np.ndarray | None:
    """The (N, 2) corners of a convex outline, or None if nothing stands out there.

    `tap_cm` is the spot of the table's surface that the tapped part of the piece hides.
    """
    low, high = view.box
    if not ((low + 1 < tap_cm).all() and (tap_cm < high - 1).all() and usable(view.camera, tap_cm[None])[0]):
        return None
    viewpoint = view.camera.viewpoint
    look = Glance(view.plan.cropped((tap_cm - _REACH_CM, tap_cm + _REACH_CM)), viewpoint, far=True)
    plan, grid = look.plan, look.plan.grid_cm(1)
    seen, spot = usable(view.camera, grid), np.linalg.norm(grid - tap_cm, axis=-1) < _FINGER_CM
    shown, stands = (cv2.blur(cells[look.cells_at(grid)], (5, 5)) * seen for cells in (look.maps.scenery, look.maps.terrain))
    silhouette = _silhouette(plan.rgb, seen, _believed(np.maximum(shown, stands), spot, plan.px_per_cm), spot, plan.px_per_cm)
    if (grounded := silhouette & (stands >= _GROUNDED * shown)).sum() > silhouette.sum() / 5:
        silhouette = grounded
    if silhouette.sum() < _LEAST_CM2 * plan.px_per_cm**2:
        return None
    hull = shapely.Polygon(plan.table_cm_from_px(cv2.convexHull(cv2.findNonZero(silhouette.astype(np.uint8))).reshape(-1, 2)))
    footing = _footing(hull, viewpoint.lean(tap_cm))
    return _corners(footing if footing.area > _LEAST_CM2 / 2 else hull)
