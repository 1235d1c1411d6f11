"""Smoke, dust and sparks: tumbling cubes that swell, slow down and dwindle."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.blocks.states import Blocks
from planetcraft.planet.vectors import Vector
from planetcraft.render.view import GLOWS, Boxes

MOST_PUFFS = 800
_PUFF = np.dtype(
    [
        *((name, "f8", 3) for name in ("at", "velocity", "lift")),
        ("axes", "f8", (3, 3)),
        ("light", "f8", 2),
        *((name, "f8") for name in ("age", "life", "size", "tile", "drag", "spin")),
    ]
)


class PuffStyle(NamedTuple):
    """Lengths are in layers. Each puff has from half to all of the size and the life."""

    tile: str
    size: float
    life: float
    scatter: float  # of its speed
    drag: float
    lift: float


class Puffs:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks, self.random = blocks, np.random.default_rng(0)
        self._all = np.zeros(0, _PUFF)

    def __len__(self) -> int:
        return len(self._all)

    def emit(
        self, style: PuffStyle, at: Floats, velocity: Floats, up: Vector, light: tuple[float, float]
    ) -> None:
        """One at each place. `up` is a layer long."""
        count, scale, random = len(at), np.linalg.norm(up), self.random
        new = np.zeros(count, _PUFF)
        new["at"], new["light"] = at, light
        new["lift"] = np.outer(style.lift * (0.3 + 2 * random.uniform(size=count) ** 3), up)
        new["velocity"] = velocity + random.normal(0, style.scatter * scale, (count, 3))
        turns = np.linalg.qr(random.normal(size=(count, 3, 3))).Q
        # A mirrored box would be inside out.
        new["axes"] = turns * np.linalg.det(turns)[:, None, None]
        new["size"] = style.size * scale * random.uniform(0.5, 1, count)
        new["life"] = style.life * random.uniform(0.5, 1, count)
        new["tile"], new["drag"] = self._blocks.tile_names.index(style.tile), style.drag
        new["spin"] = random.normal(0, 2 / style.life, count)
        self._all = np.concatenate([self._all, new])[-MOST_PUFFS:]

    def step(self, seconds: float) -> None:
        if not len(live := self._all):
            return
        live["age"] += seconds
        live["velocity"] *= np.exp(-seconds * live["drag"])[:, None]
        live["velocity"] += seconds * live["lift"]
        live["at"] += seconds * live["velocity"]
        if not (lasts := live["age"] < live["life"]).all():
            self._all = live[lasts]

    def boxes(self, eye: Vector) -> tuple[Boxes, ...]:
        if not len(live := self._all):
            return ()
        share, angle = live["age"] / live["life"], (live["age"] * live["spin"])[:, None]
        sizes = live["size"] * np.interp(share, (0, 0.12, 0.55, 0.8, 1), (0.2, 0.62, 1, 0.8, 0))
        # They give way to the eye, which would see nothing from inside one.
        room = np.linalg.norm(live["at"] - eye, axis=1)
        sizes *= np.clip(room / (2 * live["size"]) - 0.5, 1e-3, 1)
        right, ahead, up = live["axes"].transpose(1, 0, 2)
        cosine, sine = np.cos(angle), np.sin(angle)
        axes = np.stack([cosine * right + sine * ahead, cosine * ahead - sine * right, up], axis=1)
        tiles, windows = (
            np.repeat(live["tile"][:, None], 3, 1),
            np.tile((0, 0, 1.0), (len(live), 1)),
        )
        # Firelight is left behind, though a spark glows to the last.
        light = live["light"].copy()
        light[:, 1] *= np.where(light[:, 1] < GLOWS, 1 - share**2, 1)
        return (Boxes(live["at"], axes * sizes[:, None, None], tiles, windows, light),)
