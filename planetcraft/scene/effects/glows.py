"""Light in the air: beacons' beams, falling stars, and the halos of things that burn."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from planetcraft.content.arrays import Bools
from planetcraft.content.registry import Registry
from planetcraft.game.space import transform
from planetcraft.game.state import Entities, GameState
from planetcraft.planet.lattice import Cell, center_of, is_round, scale_at, up_at
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.vectors import (
    Vector,
    add,
    advanced,
    cross,
    dot,
    length,
    scaled,
    subtract,
    unit,
    vector_of,
)
from planetcraft.render.view import Glow
from planetcraft.scene.models.basis import entity_basis, parked_heading
from planetcraft.scene.models.drops import DROP_HOVER

_MOST_HALOS = 24
_BEAM, _BEAM_CORE = (0.12, 0.62, 1.5), (1.6, 2.2, 2.6)
_STARLIGHT = 1.5, 1.1, 0.45
# In metres. On a round body it is at least this share of the radius, so that it shows from space.
_BEAM_LENGTH, _BEAM_SHARE = 260.0, 0.05
_RAY = 0.085  # radians, of the sparkle on the other body
_FALLING = 14.0  # layers a second


def beacon_glows(game: GameState, body: str, eye: Vector) -> Iterator[Glow]:
    pulse = 1 + 0.12 * np.sin(2.0 * game.seconds) if game.beacons else 1.0
    for place in game.beacons:
        if place.body not in game.bodies:
            continue
        lattice, cell = game.bodies[place.body].lattice, Cell(*place.cell)
        into, foot = transform(game, body, place.body), center_of(lattice, cell)
        foot, up = into.point(foot), into.direction(up_at(lattice, foot))
        scale, reach = scale_at(lattice, cell.layer), _BEAM_LENGTH
        if is_round(lattice):
            reach = min(max(reach, _BEAM_SHARE * lattice.radius), 1.5 * lattice.radius)
        is_far, toward = place.body != body, unit(subtract(advanced(eye, up, 1e-6), foot))
        # The other body is a picture with no depth, so it cannot hide what is behind it.
        shown = smoothstep(-0.2, 0.0, dot(up, toward)) if is_far else 1.0
        if not shown:
            continue
        top, color, core = (
            advanced(foot, up, reach),
            *(scaled(it, pulse * shown) for it in (_BEAM, _BEAM_CORE)),
        )
        yield Glow(foot, top, 0.75 * scale, color, 0.006, 0.55 * shown, is_far)
        yield Glow(foot, top, 0.2 * scale, core, 0.002, 0.0, is_far)
        yield Glow(
            foot,
            foot,
            1.7 * scale,
            scaled(color, 0.7),
            0.03 if is_far else 0.02,
            0.9 * shown * is_far,
            is_far,
        )
        if is_far:
            yield Glow(foot, foot, 0.0, scaled(core, 2.0), 0.011, 0.0, True)
            across, span = parked_heading(toward), _RAY * pulse * length(subtract(eye, foot))
            for way in (across, cross(across, toward)):
                for end in (advanced(foot, way, span), advanced(foot, way, -span)):
                    yield Glow(foot, end, 0.0, add(color, core), 0.0045, 0.5 * shown, True)


def entity_glows(game: GameState, body: str, rows: Entities) -> Iterator[Glow]:
    if not len(rows):
        return
    lattice, (has_halo, kinds) = game.bodies[body].lattice, _halos(game.registry)
    shines = has_halo[rows["kind"]]
    if game.item_names:
        is_star = _glowing_items(game.registry, tuple(game.item_names))[rows["item"]]
        shines |= is_star & (rows["count"] > 0)
    for row in rows[np.flatnonzero(shines)[-_MOST_HALOS:]] if shines.any() else ():
        halo, height = kinds[row["kind"]]
        lift = DROP_HOVER if row["count"] else height / 2
        at, _, _, up = entity_basis(lattice, row, game.progress, 1.0, lift)
        scale, size = length(up), float(row["size"])
        if not row["count"]:
            color = scaled(halo, size * (1 + row["warning"]))
            motion = advanced(scaled(vector_of(row["velocity"]), scale), up, row["rise"])
            yield Glow(at, at, 1.7 * height * scale, color, 0.004)
            if length(motion) > 5 * scale:
                yield Glow(at, advanced(at, motion, -0.22), 0.7 * height * scale, scaled(color, 3))
        elif row["rise"] < -_FALLING:
            yield Glow(at, advanced(at, up, 22.0), 0.5 * scale, scaled(_STARLIGHT, 1.6), 0.004)
            yield Glow(at, at, 1.3 * scale, scaled(_STARLIGHT, 1.6), 0.016)
        else:
            color = scaled(_STARLIGHT, 0.33 + 0.07 * np.sin(3.0 * game.seconds + row["id"]))
            yield Glow(at, at, 1.1 * scale, color, 0.014)
            yield Glow(at, advanced(at, up, 6.0), 0.16 * scale, color, 0.003)


@lru_cache(maxsize=2)
def _halos(registry: Registry) -> tuple[Bools, list[tuple[Vector, float]]]:
    """Whether each kind has one; and its colour, and the kind's height in layers."""
    kinds = [(it.halo, it.height / 16) for it in registry.entities.values()]
    return np.array([any(halo) for halo, _ in kinds]), kinds


@lru_cache(maxsize=2)
def _glowing_items(registry: Registry, names: tuple[str, ...]) -> Bools:
    return np.array([registry.survival.items[it].glows for it in names])
