"""The base detector: the first three stages of ImageNet ResNet-18 under a stride-4 head.

`vision/detection/network.py` reads the channels that are named here.
"""

from __future__ import annotations

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

STRIDE = 4
HEAT, OFFSET, SIZE, STRETCH, CORNERS, SQUARE, HULL, DOUBT, SIZE_DOUBT = 0, slice(1, 3), 3, slice(4, 6), slice(6, 8), 8, 9, 10, 11
DEPTH, DEPTH_DOUBT, FIGURE, FOOTPRINT = 12, 13, 14, 15  # depth: how far inside the nearest footprint's edge a cell lies
SCENERY, TERRAIN = 16, 17  # what terrain covers in the picture, and where it stands on the ground
OVAL = 18
CHANNELS, LEAN_CHANNELS = 19, 4
OFFSET_PX, TYPICAL_PX, DEPTH_PX = 8.0, 36.0, 4.0


def _unit(inputs: int, outputs: int, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)
        shortcut = [nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)]
        self.downsample = nn.Sequential(*(shortcut if stride > 1 else []))

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(self.bn2(self.conv2(torch.relu(self.bn1(self.conv1(x))))) + self.downsample(x))


class Context(nn.Module):
    """Widens the field of view cheaply, so that a roof is not taken for a hull."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(width, width, 5, 1, 2, groups=width, bias=False), nn.BatchNorm2d(width)
        self.conv2, self.bn2 = nn.Conv2d(width, 2 * width, 1, bias=False), nn.BatchNorm2d(2 * width)
        self.conv3, self.bn3 = nn.Conv2d(2 * width, width, 1, bias=False), nn.BatchNorm2d(width)
        nn.init.zeros_(self.bn3.weight)

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(x + self.bn3(self.conv3(torch.relu(self.bn2(self.conv2(self.bn1(self.conv1(x))))))))


class Detector(nn.Module):
    """Takes RGB in 0-255 and, at stride 8, the lean.

    Its channels: how far a point shifts along x and y per unit of height, 1 where that is known, and 1 for a look from afar.
    """

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(Block(64, 64))
        self.layer2 = nn.Sequential(Block(64, 128), Block(128, 128))
        self.layer3 = nn.Sequential(Block(128, 256), Block(256, 256))
        self.layer4 = nn.Sequential(Context(256), Context(256))
        self.lean = nn.Conv2d(LEAN_CHANNELS, 128, 1, bias=False)
        self.from16, self.at8, self.from8 = _unit(256, 128, 1), _unit(128, 96), _unit(96, 64, 1)
        self.at4 = nn.Sequential(_unit(64, 48), _unit(48, 48))
        self.head = nn.Conv2d(48, CHANNELS, 1)
        with torch.no_grad():
            self.lean.weight *= 0.2
            self.head.weight *= 0.1
            self.get_parameter("head.bias").zero_()[HEAT] = -4

    @classmethod
    def from_imagenet(cls) -> Detector:
        detector = cls()
        detector.load_state_dict(load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")), strict=False)
        return detector

    def forward(self, picture: Tensor, lean: Tensor) -> Tensor:
        at4 = self.layer1(functional.max_pool2d(torch.relu(self.bn1(self.conv1((picture - 115) / 58))), 3, 2, 1))
        at8 = self.layer2[1](self.layer2[0](at4) + self.lean(lean))
        at8 = self.at8(at8 + functional.interpolate(self.from16(self.layer4(self.layer3(at8))), scale_factor=2.0))
        features = self.at4(at4 + functional.interpolate(self.from8(at8), scale_factor=2.0))
        with torch.autocast("cpu", enabled=False):  # bfloat16 is too coarse for a tenth of a pixel
            return self.head(features.float())
