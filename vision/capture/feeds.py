"""Reads cameras and streams. Each feed yields loaders, so that a frame that nobody looks at is not decoded."""

from __future__ import annotations

import base64
import http.client
import io
import re
import sys
import urllib.request
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

import cv2
import numpy as np
from cv2_enumerate_cameras import enumerate_cameras

from vision.capture.pictures import Picture, read_picture

Loader = Callable[[], Picture]
FAILURES = (OSError, ValueError, http.client.HTTPException, cv2.error)
TIMEOUT_S, MAX_FRAME_MB = 3, 60
_BACKEND = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def natural_order(path: Path) -> list[tuple[int, str]]:
    """`2.jpg` comes before `10.jpg`."""
    return [(int(part), "") if part.isdecimal() else (-1, part) for part in re.split(r"(\d+)", path.name.lower())]


def from_bgr(bgr: np.ndarray) -> Loader:
    return lambda: Picture(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))


def without_password(address: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", address)


def cameras() -> dict[int, str]:
    return {camera.index: camera.name for camera in sorted(enumerate_cameras(_BACKEND), key=lambda camera: camera.index)}


def _captured(capture: cv2.VideoCapture, after_focusing: Callable[[], object] = lambda: None) -> Iterator[Loader]:
    try:
        count = 0
        while (frame := capture.read())[0]:
            if (count := count + 1) == 60:
                after_focusing()
            yield from_bgr(frame[1])
    finally:
        capture.release()


def usb(name: str, number: int) -> Iterator[Loader]:
    """At the highest resolution. A camera that is plugged in again may get another number, so its name comes first."""
    known = cameras()
    if known.get(number) != name and (number := next((index for index in known if known[index] == name), -1)) < 0:
        return iter(())
    capture, mjpg = cv2.VideoCapture(number, _BACKEND), cv2.VideoWriter.fourcc(*"MJPG")
    # Drivers take the nearest size that they have. Some need the format before the size, and others after it.
    for key, value in (
        (cv2.CAP_PROP_FOURCC, mjpg),
        (cv2.CAP_PROP_FRAME_WIDTH, 8192),
        (cv2.CAP_PROP_FRAME_HEIGHT, 8192),
        (cv2.CAP_PROP_FOURCC, mjpg),
        (cv2.CAP_PROP_AUTOFOCUS, 1),
    ):
        capture.set(key, value)
    return _captured(capture, lambda: capture.set(cv2.CAP_PROP_AUTOFOCUS, 0))


def stream(address: str) -> Iterator[Loader]:
    timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 8000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, TIMEOUT_S * 1000]
    return _captured(cv2.VideoCapture(address, cv2.CAP_FFMPEG, timeouts))


def _decoded(jpeg: bytes) -> Picture:
    return read_picture(io.BytesIO(jpeg), "The camera's frame")


def mjpeg(address: str) -> Iterator[Loader]:
    """A multipart stream, or an address that gives one JPEG each time. OpenCV would decode every frame, and hang on a stall."""
    request, parts = urllib.request.Request(without_password(address)), urlsplit(address)
    if parts.username:
        login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(login.encode()).decode()}")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))  # the camera is in the room
    with direct.open(request, timeout=TIMEOUT_S) as response:
        if response.headers.get_content_maintype() == "image":
            yield partial(_decoded, response.read(MAX_FRAME_MB << 20))
            return
        boundary, pending = b"--" + str(response.headers.get_param("boundary", "")).lstrip("-").encode(), bytearray()
        while len(boundary) > 2 and len(pending) < MAX_FRAME_MB << 20 and (chunk := response.read1(1 << 20)):
            searched = max(len(pending) - len(boundary), 0)
            pending += chunk
            while (end := pending.find(boundary, searched)) >= 0:
                if (start := pending.find(b"\xff\xd8", 0, end)) >= 0:
                    yield partial(_decoded, bytes(pending[start:end]))
                searched, pending = 0, pending[end + len(boundary) :]
