"""Where frames come from: cameras, streams, video files and folders of photos."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2

from rules.errors import InputError
from vision.capture import feeds
from vision.capture.pictures import Picture, read_picture

STALL_S = 2.5
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif")


@dataclass(frozen=True)
class Frame:
    """`deliberate` marks a photo that someone chose to take, which need not settle. `load` may raise `InputError`."""

    time_s: float
    load: Callable[[], Picture]
    deliberate: bool = False


class Source(Protocol):
    name: str
    live: bool

    def frames(self) -> Iterator[Frame | None]:
        """None, several times a second, while there is nothing new."""

    @property
    def lost(self) -> bool: ...

    def close(self) -> None: ...


class LiveSource:
    """A thread reads the feed, keeps only its newest frame, and opens it again whenever it fails."""

    live = True

    def __init__(self, name: str, feed: Callable[[], Iterator[Callable[[], Picture]]]) -> None:
        self.name, self._feed, self._closed, self._arrived = name, feed, threading.Event(), threading.Event()
        self._newest: Frame | None = None
        self._last_s, self.count = time.monotonic(), 0
        threading.Thread(target=self._read, daemon=True, name="camera").start()

    def _read(self) -> None:
        while not self._closed.is_set():
            try:
                for load in self._feed():
                    self._last_s, self.count = time.monotonic(), self.count + 1
                    self._newest = Frame(self._last_s, load)
                    self._arrived.set()
                    if self._closed.is_set():
                        return
            except feeds.FAILURES:
                pass  # `lost` reports it
            self._closed.wait(0.5)

    @property
    def lost(self) -> bool:
        return time.monotonic() - self._last_s > STALL_S

    def frames(self) -> Iterator[Frame | None]:
        while not self._closed.is_set():
            fresh = self._arrived.wait(0.2)
            if fresh:
                self._arrived.clear()
            yield self._newest if fresh else None

    def close(self) -> None:
        self._closed.set()


class VideoSource:
    """Timed by the file's own clock, and sampled about ten times to its second."""

    live = lost = False

    def __init__(self, path: Path) -> None:
        self.name, self._closed, self._capture = path.name, False, cv2.VideoCapture(str(path))
        if not self._capture.isOpened():
            raise InputError(f"{path} is not a video that can be read; save it as MP4 or AVI.")

    def frames(self) -> Iterator[Frame | None]:
        rate = self._capture.get(cv2.CAP_PROP_FPS) or 25
        for number in itertools.count():
            if self._closed or not self._capture.grab():
                break
            if number % max(round(rate / 10), 1) == 0:
                yield Frame(number / rate, feeds.from_bgr(self._capture.retrieve()[1]))
        self._capture.release()

    def close(self) -> None:
        self._closed = True


class FolderSource:
    """The photos in a folder, in the order of their names. With `wait`, also those that arrive later."""

    live = lost = False

    def __init__(self, path: Path, *, wait: bool) -> None:
        self.name, self._path, self._wait, self._done, self._closed = path.name, path, wait, set[str](), threading.Event()
        self.current = ""

    def skip(self, names: list[str]) -> None:
        """Leaves out these photos, and those that come before them."""
        last = max((feeds.natural_order(Path(name)) for name in names), default=[])
        self._done |= {path.name for path in self._waiting() if feeds.natural_order(path) <= last}

    def _waiting(self) -> dict[Path, int]:
        photos = (
            path for path in self._path.glob("[!.]*") if path.suffix.lower() in PHOTO_SUFFIXES and path.name not in self._done
        )
        return {path: path.stat().st_size for path in sorted(photos, key=feeds.natural_order) if path.is_file()}

    def frames(self) -> Iterator[Frame | None]:
        before = self._waiting()
        while not self._closed.is_set():
            for path, size in (now := self._waiting()).items():
                if self._closed.is_set() or (self._wait and before.get(path) != size):  # it is still being copied
                    break
                self._done.add(path.name)
                self.current = path.name
                yield Frame(time.monotonic(), lambda path=path: read_picture(path), deliberate=True)  # type: ignore[misc]
            if not self._wait:
                return
            before = now
            yield None
            self._closed.wait(0.4)

    def close(self) -> None:
        self._closed.set()


def open_source(text: str, *, wait: bool = False) -> Source:
    """A camera's number, a stream's address, a video file or a folder."""
    scheme, path = text.partition("://")[0].lower() if "://" in text else "", Path(text)
    if scheme in ("http", "https"):
        return LiveSource(feeds.without_password(text), lambda: feeds.mjpeg(text))
    if scheme in ("rtsp", "rtsps"):
        return LiveSource(feeds.without_password(text), lambda: feeds.stream(text))
    if scheme:
        raise InputError(f"A stream's address starts with http:// or rtsp://, not {scheme}://; copy it from the camera app.")
    if path.is_dir():
        return FolderSource(path, wait=wait)
    if path.suffix.lower() in PHOTO_SUFFIXES:
        raise InputError(f"{path} is one photo; name its folder, or use `tapeless measure`.")
    if path.is_file():
        return VideoSource(path)
    if not text.isdecimal():
        raise InputError(f"{text} is not a camera's number, an address, a video or a folder; check the name.")
    return open_camera(int(text))


def open_camera(number: int) -> LiveSource:
    cameras = feeds.cameras()
    if number not in cameras:
        known = ", ".join(f"{index} ({name})" for index, name in cameras.items())
        raise InputError(f"There is no camera {number}; " + (f"choose {known}." if known else "plug one in, or use photos."))
    return LiveSource(cameras[number], lambda: feeds.usb(cameras[number], number))
