"""The two networks. Both are all convolutions, so they take images of any size."""

import unicodedata
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

Pair = int | tuple[int, int]

_WIDTH = 160


class Convolution(nn.Module):
    """With its ReLU, and a batch normalisation until `fold_norms` merges that into its weights."""

    def __init__(
        self, inputs: int, outputs: int, size: Pair, stride: Pair = 1, pad: Pair = 1, gap: Pair = 1
    ) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, size, stride, pad, gap, bias=False)
        self.norm: nn.Module = nn.BatchNorm2d(outputs, momentum=0.05)

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu_(self.norm(self.conv(features)))


def fold_norms(network: nn.Module) -> None:
    for module in network.eval().modules():
        if isinstance(module, Convolution) and isinstance(module.norm, nn.BatchNorm2d):
            module.conv, module.norm = fuse_conv_bn_eval(module.conv, module.norm), nn.Identity()


class _Context(nn.Module):
    """Lets each frame see those `reach` frames to its left and right."""

    def __init__(self, reach: int) -> None:
        super().__init__()
        self.look = Convolution(_WIDTH, 192, (1, 3), pad=(0, reach), gap=(1, reach))
        self.merge = nn.Conv2d(192, _WIDTH, 1)

    def forward(self, features: Tensor) -> Tensor:
        merged: Tensor = features + self.merge(self.look(features))
        return merged


class ReaderNetwork(nn.Module):
    """From ink (1, 1, 32, width) to scores (1, classes, 1, width / 4)."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            Convolution(1, 16, 4, 2),
            Convolution(16, 48, 4, 2),
            Convolution(48, 48, 3),
            Convolution(48, 80, 3, (2, 1)),
            Convolution(80, _WIDTH, (4, 1), pad=0),
        )
        self.context = nn.Sequential(*(_Context(reach) for reach in (1, 2, 4, 2, 1)))
        self.head = nn.Conv2d(_WIDTH, classes, 1)

    def forward(self, ink: Tensor) -> Tensor:
        scores: Tensor = self.head(self.context(self.shapes(ink)))
        return scores


class SharedParts(nn.Module):
    """Makes a class's weights its own plus its letter's and its marks', so rare ones learn too."""

    def __init__(self, alphabet: Sequence[str]) -> None:
        super().__init__()
        parts = [unicodedata.normalize("NFD", character) for character in alphabet]
        known = sorted(set("".join(parts)))
        self.uses: Tensor
        self.register_buffer("uses", torch.tensor([[float(k in p) for k in known] for p in parts]))
        self.parts = nn.Parameter(torch.zeros(len(known), _WIDTH))

    def forward(self, weight: Tensor) -> Tensor:
        return weight + (self.uses @ self.parts)[:, :, None, None]


class DetectorNetwork(nn.Module):
    """From ink (1, 1, height, width) to the planes of `layout.maps`, (1, 8, height / 4, width / 4).

    It sees some 200 pixels around, enough to tell a gutter from a wide space between words.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            Convolution(1, 16, 4, 2), Convolution(16, 32, 4, 2), Convolution(32, 32, 3)
        )
        self.middle = nn.Sequential(Convolution(32, 48, 3, 2), Convolution(48, 48, 3))
        self.coarse = nn.Sequential(
            Convolution(48, 48, 3, 2), Convolution(48, 48, 3), Convolution(48, 48, 3, pad=2, gap=2)
        )
        self.middle_again = Convolution(48, 32, 3)
        self.fine_again = Convolution(32, 32, 3)
        self.head = nn.Conv2d(32, 8, 1)

    def forward(self, ink: Tensor) -> Tensor:
        fine = self.fine(ink)
        middle = self.middle(fine)
        middle = self.middle_again(middle + _doubled(self.coarse(middle)))
        planes: Tensor = self.head(self.fine_again(fine + _doubled(middle)))
        return planes


def _doubled(features: Tensor) -> Tensor:
    doubled: Tensor = nn.functional.interpolate(features, scale_factor=2.0)
    return doubled
