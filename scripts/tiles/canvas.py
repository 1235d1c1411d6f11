"""A 16 x 16 sheet that wraps at its edges, and the strokes that the tiles share."""

import zlib
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from opensimplex import OpenSimplex
from PIL import Image, ImageColor

from scripts.tiles.palette import RAMPS

SIZE = 16
Y, X = np.mgrid[:SIZE, :SIZE]
RIM = np.minimum(np.minimum(X, Y), np.minimum(SIZE - 1 - X, SIZE - 1 - Y))
"""How many pixels lie between each pixel and the edge."""

_MARKS = "01234", "abcde", "ABCDE", "vwxyz"
EVERYWHERE = np.ones(X.shape, np.bool_)
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]
Painters = dict[str, Callable[["Canvas"], None]]


class Canvas:
    """Starts transparent. The name seeds its chance, so a tile is the same on every run."""

    def __init__(self, name: str) -> None:
        self.pixels = np.zeros((SIZE, SIZE, 4), np.uint8)
        self.random = np.random.default_rng(zlib.crc32(name.encode()))

    def image(self) -> Image.Image:
        return Image.fromarray(self.pixels)

    def paint(
        self, ramp: str, shade: ArrayLike, where: Mask = EVERYWHERE, alpha: int = 255
    ) -> None:
        colors = np.array([(*ImageColor.getrgb(color), alpha) for color in RAMPS[ramp]], np.uint8)
        shades = np.broadcast_to(np.clip(shade, 0, len(colors) - 1), X.shape)
        self.pixels[where] = colors[shades][where]

    def erase(self, where: Mask) -> None:
        self.pixels[where] = 0

    def bevel(self, ramp: str, where: Mask, light: int = 4, dark: int = 1) -> None:
        """The edge of a region, as if it stood out. With the shades swapped, it is sunken."""
        inside = np.pad(where, 1)
        self.paint(ramp, light, where & ~(inside[:-2, 1:-1] & inside[1:-1, :-2]))
        self.paint(ramp, dark, where & ~(inside[2:, 1:-1] & inside[1:-1, 2:]))

    def stamp(self, ramp: str, x: int, y: int, rows: Sequence[str], alpha: int = 255) -> None:
        """Draw a little picture whose digits are shades. Anything else is left as it is."""
        for down, row in enumerate(rows):
            for across, mark in enumerate(row):
                if mark.isdigit():
                    here = np.equal(X, (x + across) % SIZE) & np.equal(Y, (y + down) % SIZE)
                    self.paint(ramp, int(mark), here, alpha)

    def draw(self, picture: str, ramps: Sequence[str], left: int = 0, top: int = 0) -> list[Mask]:
        """Rows are parted by spaces. Return where each ramp was used, as `_MARKS` assigns them."""
        marks = np.full(X.shape, ".")
        for down, row in enumerate(picture.split()):
            marks[top + down, left : left + len(row)] = list(row)
        for ramp, shades in zip(ramps, _MARKS, strict=False):
            for shade, mark in enumerate(shades):
                self.paint(ramp, shade, marks == mark)
        return [np.isin(marks, list(shades)) for shades in _MARKS[: len(ramps)]]

    def scatter(self, ramp: str, count: int, *pictures: Sequence[str]) -> None:
        for index, (x, y) in enumerate(self.spots(count)):
            self.stamp(ramp, x, y, pictures[index % len(pictures)])

    def spots(self, count: int) -> Iterator[tuple[int, int]]:
        """Places that keep their distance from each other, across the edges too."""
        room = np.full(X.shape, np.inf)
        for _ in range(count):
            tries = self.random.integers(SIZE, size=(8, 2)).tolist()
            x, y = max(tries, key=lambda spot: room[spot[1], spot[0]])
            room = np.minimum(room, _wrapped_distance(x, y))
            yield x, y

    def blotches(self, shares: Sequence[float], wide: float = 5, tall: float = 5) -> Numbers:
        """Patches numbered from 0, in the given shares, about `wide` by `tall` pixels each."""
        noise = OpenSimplex(int(self.random.integers(2**31)))
        # Each axis runs round a circle in four dimensions, so the patches tile.
        turn = np.exp(2j * np.pi * np.arange(SIZE) / SIZE) * SIZE / (2 * np.pi)
        field = np.array(
            [
                [noise.noise4(a.real, a.imag, b.real, b.imag) for a in turn / wide]
                for b in turn / tall
            ]
        )
        return np.digitize(field, np.quantile(field, np.cumsum(shares)[:-1]))

    def cells(self, count: int, squash: float = 1.0) -> Numbers:
        """Divide the sheet into `count` rounded pieces."""
        distances = [_wrapped_distance(x, y, squash) for x, y in self.spots(count)]
        return np.asarray(np.argmin(distances, axis=0))

    def pieces(self, ramp: str, labels: Numbers, tones: Sequence[int], gap: int = 0) -> Mask:
        """Paint stones or bricks, lit from the top left. Return the joints between them."""
        joints = (labels != np.roll(labels, -1, 0)) | (labels != np.roll(labels, -1, 1))
        tone = self.random.choice(tones, labels.max() + 1)[labels]
        lit, shaded = np.roll(joints, 1, 0), np.roll(joints, -1, 0)
        self.paint(ramp, np.where(joints, gap, tone + lit - (shaded & ~lit & (tone > 2))))
        return np.asarray(joints)


def rectangle(left: int, top: int, width: int, height: int) -> Mask:
    return np.isin(X, range(left, left + width)) & np.isin(Y, range(top, top + height))


def courses(height: int, length: int) -> Numbers:
    """Number the bricks of a wall whose rows are each shifted by half a brick."""
    row = Y // height
    return np.asarray(row * SIZE + (X + row % 2 * length // 2) % SIZE // length)


def _wrapped_distance(x: int, y: int, squash: float = 1.0) -> NDArray[np.float64]:
    across, down = ((delta + SIZE // 2) % SIZE - SIZE // 2 for delta in (X - x, Y - y))
    return np.asarray(np.hypot(across, down * squash))
