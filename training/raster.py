"""The renderer's inner loops: a z-buffer, and shading with one shadow map per light.

A rasteriser makes several times more pictures than a path tracer in the same time, and variety is what the network needs.
"""

from __future__ import annotations

import math

import numpy as np
from numba import njit

GROUND = -1


@njit(cache=True, fastmath=True)
def fill(points: np.ndarray, triangles: np.ndarray, nearest: np.ndarray, faces: np.ndarray) -> None:
    """Draws triangles of (u, v, nearness) points, keeping the greatest nearness and, if there is room, its face."""
    rows, columns = nearest.shape
    keep_faces = faces.size > 0
    for face in range(len(triangles)):
        a, b, c = triangles[face, 0], triangles[face, 1], triangles[face, 2]
        ax, ay, az = points[a, 0], points[a, 1], points[a, 2]
        bx, by, bz = points[b, 0] - ax, points[b, 1] - ay, points[b, 2] - az
        cx, cy, cz = points[c, 0] - ax, points[c, 1] - ay, points[c, 2] - az
        area = bx * cy - by * cx
        if area < 1e-9 or min(az, az + bz, az + cz) < 0:
            continue
        left, right = max(math.ceil(ax + min(0, bx, cx)), 0), min(math.floor(ax + max(0, bx, cx)), columns - 1)
        top, bottom = max(math.ceil(ay + min(0, by, cy)), 0), min(math.floor(ay + max(0, by, cy)), rows - 1)
        inverse = 1 / area
        for v in range(top, bottom + 1):
            entered = False
            for u in range(left, right + 1):
                s = ((u - ax) * cy - (v - ay) * cx) * inverse
                t = (bx * (v - ay) - by * (u - ax)) * inverse
                if s >= -1e-6 and t >= -1e-6 and s + t <= 1 + 1e-6:
                    entered = True
                    z = az + s * bz + t * cz
                    if z > nearest[v, u]:
                        nearest[v, u] = z
                        if keep_faces:
                            faces[v, u] = face
                elif entered:
                    break


@njit(cache=True, fastmath=True, inline="always")
def _mirrored(position: float, size: int) -> float:
    cycles = position / (2 * size - 2)
    return min((1 - abs(2 * (cycles - math.floor(cycles)) - 1)) * (size - 1), size - 1.001)


@njit(cache=True, fastmath=True, inline="always")
def _sample(image: np.ndarray, top: int, rows: int, u: float, v: float) -> tuple[float, float, float]:
    u, v = _mirrored(u, image.shape[1]), _mirrored(v, rows) + top
    i, j = int(v), int(u)
    s, t = u - j, v - i
    a, b, c, d = (1 - s) * (1 - t) / 255, s * (1 - t) / 255, (1 - s) * t / 255, s * t / 255
    return (
        a * image[i, j, 0] + b * image[i, j + 1, 0] + c * image[i + 1, j, 0] + d * image[i + 1, j + 1, 0],
        a * image[i, j, 1] + b * image[i, j + 1, 1] + c * image[i + 1, j, 1] + d * image[i + 1, j + 1, 1],
        a * image[i, j, 2] + b * image[i, j + 1, 2] + c * image[i + 1, j, 2] + d * image[i + 1, j + 1, 2],
    )


@njit(cache=True, fastmath=True)
def shade(
    nearness: np.ndarray,
    faces: np.ndarray,
    ray_from_px: np.ndarray,
    eye: np.ndarray,
    normals: np.ndarray,
    face_paints: np.ndarray,
    face_owners: np.ndarray,
    frames: np.ndarray,
    paints: np.ndarray,
    tiles: np.ndarray,
    mat: np.ndarray,
    mat_place: np.ndarray,
    lights: np.ndarray,
    shadows: np.ndarray,
    shadow_place: np.ndarray,
) -> np.ndarray:
    """Linear RGB. The rows of `paints`, `frames` and `lights` are laid out by `Palette.mix`, `Scene.put` and `lamps`."""
    rows, columns = faces.shape
    out = np.zeros((rows, columns, 3), np.float32)
    side = tiles.shape[1]
    state = 12345
    for v in range(rows):
        for u in range(columns):
            dx = ray_from_px[0, 0] * u + ray_from_px[0, 1] * v + ray_from_px[0, 2]
            dy = ray_from_px[1, 0] * u + ray_from_px[1, 1] * v + ray_from_px[1, 2]
            dz = ray_from_px[2, 0] * u + ray_from_px[2, 1] * v + ray_from_px[2, 2]
            depth = 1 / max(nearness[v, u], 1e-5)
            x, y, z = eye[0] + dx * depth, eye[1] + dy * depth, eye[2] + dz * depth
            face = faces[v, u]
            if face == GROUND:
                r, g, b = _sample(mat, 0, len(mat), (x - mat_place[0]) * mat_place[2], (mat_place[1] - y) * mat_place[2])
                nx, ny, nz, gloss = 0.0, 0.0, 1.0, mat_place[3]
            else:
                nx, ny, nz = normals[face, 0], normals[face, 1], normals[face, 2]
                p, o = face_paints[face], face_owners[face]
                s = (x - frames[o, 0]) * frames[o, 3] + (y - frames[o, 1]) * frames[o, 4]
                t = (y - frames[o, 1]) * frames[o, 3] - (x - frames[o, 0]) * frames[o, 4]
                up = z - frames[o, 2]
                if abs(nz) < 0.6:
                    s, t = s + t, up
                else:
                    s += up * 0.3
                shift = frames[o, 5] + p * 37
                r, g, b = _sample(tiles, int(paints[p, 6]) * side, side, s * paints[p, 7] + shift, t * paints[p, 7] + shift)
                blend = min(max((g - paints[p, 8]) * paints[p, 9] + 0.5, 0.0), 1.0)
                grain, gloss = paints[p, 10], paints[p, 11]
                nx, ny = nx + (r - 0.5) * grain * 0.7, ny + (b - 0.5) * grain * 0.7
                r = (paints[p, 0] + (paints[p, 3] - paints[p, 0]) * blend) * (1 + grain * (2 * r - 1))
                g = (paints[p, 1] + (paints[p, 4] - paints[p, 1]) * blend) * (1 + grain * (2 * g - 1))
                b = (paints[p, 2] + (paints[p, 5] - paints[p, 2]) * blend) * (1 + grain * (2 * b - 1))
                norm = 1 / math.sqrt(nx * nx + ny * ny + nz * nz + 1e-9)
                nx, ny, nz = nx * norm, ny * norm, nz * norm
            norm = 1 / math.sqrt(dx * dx + dy * dy + dz * dz)
            along = 2 * (dx * nx + dy * ny + dz * nz)
            rx, ry, rz = (dx - along * nx) * norm, (dy - along * ny) * norm, (dz - along * nz) * norm
            state = (state * 1103515245 + 12345) & 0x7FFFFFFF
            ju, jv = ((state >> 8) & 255) / 128 - 0.5, ((state >> 18) & 255) / 128 - 0.5
            px = (x + nx * 0.9 - shadow_place[0]) * shadow_place[2] + ju
            py = (y + ny * 0.9 - shadow_place[1]) * shadow_place[2] + jv
            pz = z + nz * 0.3
            diffuse, shine = 0.07, 0.0
            for k in range(len(lights)):
                facing = nx * lights[k, 0] + ny * lights[k, 1] + nz * lights[k, 2]
                if facing <= 0:
                    continue
                i, j = int(py - pz * lights[k, 5]), int(px - pz * lights[k, 4])
                if 0 <= i < shadows.shape[1] and 0 <= j < shadows.shape[2] and shadows[k, i, j] > pz + 1.5:
                    continue
                diffuse += facing * lights[k, 3]
                shine += lights[k, 3] * max(rx * lights[k, 0] + ry * lights[k, 1] + rz * lights[k, 2], 0.0) ** 24
            out[v, u, 0] = r * r * diffuse + shine * gloss
            out[v, u, 1] = g * g * diffuse + shine * gloss
            out[v, u, 2] = b * b * diffuse + shine * gloss
    return out
