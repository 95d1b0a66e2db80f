"""Checks, from any machine, that each platform that the docs name installs from wheels, and can open a camera.

Run it after `uv sync`, with uv on PATH. It resolves and unpacks; it runs nothing on those platforms.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2

from vision.capture.feeds import backend

EVERY_PYTHON = ("3.11", "3.12", "3.13")
PLATFORMS = (  # uv's name, the version of macOS, `sys.platform`, and the versions of Python
    ("aarch64-apple-darwin", "13.0", "darwin", EVERY_PYTHON),
    ("x86_64-apple-darwin", "13.0", "darwin", ("3.11",)),
    ("x86_64-pc-windows-msvc", "", "win32", EVERY_PYTHON),
    ("x86_64-manylinux_2_28", "", "linux", EVERY_PYTHON),
)
IN_BUILD_INFORMATION = {
    cv2.CAP_DSHOW: b"DirectShow",
    cv2.CAP_MSMF: b"Media Foundation",
    cv2.CAP_AVFOUNDATION: b"AVFoundation",
    cv2.CAP_V4L2: b"v4l/v4l2",
}


def uv(*arguments: str, macos: str = "", given: str = "") -> str:
    settings = os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {})
    command = ["uv", "--quiet", *arguments, "--python", sys.executable]  # or it searches for each version of Python
    done = subprocess.run(command, input=given, capture_output=True, text=True, env=settings, check=False)
    if done.returncode:
        sys.exit(f"uv {' '.join(arguments)}\n{done.stderr}")
    return done.stdout


def check(target: str, macos: str, platform: str, pythons: tuple[str, ...], locked: str) -> None:
    """Installers take the newest release even if it must be compiled, so it is their choice that needs wheels."""
    for python in pythons:
        where = ("--python-platform", target, "--python-version", python)
        newest = uv("pip", "compile", "pyproject.toml", *where, macos=macos)  # as pip and `uv tool install` choose
        for chosen in (locked, newest):
            uv("pip", "compile", "-", "--only-binary", ":all:", *where, macos=macos, given=chosen)
    opencv = re.findall(r"opencv-python-headless==\S+", newest)[0]
    with tempfile.TemporaryDirectory() as folder:
        uv("pip", "install", "--no-deps", "--only-binary", ":all:", "--target", folder, *where, opencv, macos=macos)
        binary = max(Path(folder, "cv2").glob("cv2*"), key=lambda path: path.stat().st_size).read_bytes()
    if not re.search((name := IN_BUILD_INFORMATION[backend(platform)]) + rb": +YES", binary):
        sys.exit(f"{opencv} for {target} is built without {name.decode()}.")
    print(f"{target}: wheels for Python {', '.join(pythons)}; {opencv} has {name.decode()}")


if __name__ == "__main__":
    everywhere = uv("export", "--no-hashes", "--no-emit-project")  # as `uv run` chooses, once for all platforms
    for target, macos, platform, pythons in PLATFORMS:
        check(target, macos, platform, pythons, everywhere)
