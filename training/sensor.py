"""What a cheap camera does to the light that reaches it."""

from __future__ import annotations

import cv2
import numpy as np

from training.paint import noise
from training.solids import Random


def photograph(rng: Random, light: np.ndarray, harshness: float = 1.0) -> bytes:
    """A JPEG of linear RGB, with uneven light, white balance, blur, noise and sharpening."""
    height, width = light.shape[:2]
    pools = noise(rng, 64, 16, 32) * rng.uniform(0, 0.22)
    if rng.random() < 0.25 * harshness:  # the photographer's shadow
        pools -= np.clip(noise(rng, 64, 16, 32) * 3 - 1, 0, 1) * rng.uniform(0.2, 0.8)
    light = light * cv2.resize(np.exp(pools), (width, height), interpolation=cv2.INTER_CUBIC)[..., None]
    light = cv2.GaussianBlur(light, (0, 0), 0.3 + rng.random() ** 2 * 0.8 * harshness)
    warmth, exposure = rng.normal(0.03, 0.11 * harshness), rng.uniform(0.75, 1.35) * (0.25 / light.mean()) ** 0.35
    light = cv2.transform(light, np.diag(exposure * np.exp([warmth, rng.normal(0, 0.03), -warmth])))
    picture: np.ndarray = cv2.pow(np.maximum(light, 1e-5), rng.uniform(0.43, 0.58)) * 255
    picture += rng.standard_normal(picture.shape, np.float32) * (0.5 + rng.random() ** 2 * 5 * harshness)
    if rng.random() < 0.5:
        picture += (picture - cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2))) * rng.uniform(0, 1) * harshness
    if rng.random() < 0.4 * harshness:  # a phone's tone mapping, which raises local contrast
        picture += (picture - cv2.blur(picture, (int(rng.integers(9, 50)),) * 2)) * rng.uniform(0.1, 0.5)
    quality = int(rng.uniform(95 - 35 * harshness, 96))
    bgr = np.clip(picture[..., ::-1], 0, 255).astype(np.uint8)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
