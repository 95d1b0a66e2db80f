import numpy as np
import pytest

from calibration.camera import DISTORTION, Camera


@pytest.mark.parametrize("seed", range(5))
def test_a_lens_folds_no_ground_from_beside_the_camera_into_the_picture(seed):
    cos, sin = np.cos(0.7), np.sin(0.7)
    camera = Camera.posed((2400, 1350), np.array([(1, 0, 0), (0, -cos, -sin), (0, sin, -cos)]), np.array([0, 0, 80.0]), 1650)
    camera.values[DISTORTION] = np.random.default_rng(seed).normal(0, (0.03, 0.02, 0.005, 0.004, 0.004))
    behind = np.dstack(np.meshgrid(np.arange(-200, 200, 0.5), np.arange(-200, -20, 0.5)))
    assert not camera.sees(behind).any()
