"""Designs each site when it is first wanted, and stamps it into chunks and far land."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from planetcraft.content.arrays import Ints, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import KEEP
from planetcraft.content.terrain import sites
from planetcraft.planet.lattice import CHUNK, CORE_LAYERS, LAYERS
from planetcraft.planet.noise import HashRandom, hash_point
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.ground import Patch
from planetcraft.planet.terrain.sites.drafts import Setting, Stamp
from planetcraft.planet.terrain.sites.grown import TALLEST, design_grown
from planetcraft.planet.terrain.sites.mines import design_mine
from planetcraft.planet.terrain.sites.placement import Placed, SiteMap
from planetcraft.planet.terrain.sites.ruins import design_ruin, design_wreck
from planetcraft.planet.terrain.sites.springs import design_pool, design_waterfall
from planetcraft.planet.terrain.sites.towns import design_town
from planetcraft.planet.terrain.vegetation.trees import TopView

_DESIGNERS: dict[type, Callable[[Any, Setting], list[Stamp]]] = {
    sites.Grown: design_grown,
    sites.Town: design_town,
    sites.Ruin: design_ruin,
    sites.Wreck: design_wreck,
    sites.Mine: design_mine,
    sites.Waterfall: design_waterfall,
    sites.Pool: design_pool,
}
_SPECIMENS, _TALLEST_BUILDING = 6, 32


def highest_site(site: sites.Site, scale: float) -> float:
    """A bound, in layers over the sea."""
    if site.profile:
        return scale * max(height for _, height in site.profile) + 1
    return min(scale * site.heights[1], LAYERS) + (
        TALLEST if isinstance(site.build, sites.Grown) else _TALLEST_BUILDING
    )


class SiteBuilder:
    def __init__(self, site_map: SiteMap, blocks: Blocks) -> None:
        self._map, self._blocks = site_map, blocks
        self.stamps = lru_cache(maxsize=256)(self._stamps)
        self._by_chunk = lru_cache(maxsize=256)(self._sorted_into_chunks)
        self._design = lru_cache(maxsize=256)(self._draw)
        # By any 16-bit number, since a stamp has KEEP in it.
        self._shows = np.zeros(KEEP + 1, np.bool_)
        is_water = blocks.table.liquid.astype(bool) & ~blocks.rules.burns & ~blocks.table.solid
        self._shows[: len(is_water)] = (
            blocks.rules.bulky | blocks.table.sealed.astype(bool)
        ) & ~is_water

    def build(self, near: Iterable[Placed], key: ChunkKey, heights: Ints, blocks: States) -> None:
        """`heights` are those of the chunk's bare ground."""
        patch = Patch(key.face, key.i * CHUNK, key.j * CHUNK, 1, CHUNK)
        for site in self._reaching(near, patch):
            for stamp in self._by_chunk(site).get(key, ()):
                box, where = _sampled(stamp, patch)
                room = blocks[where][..., stamp.up : stamp.up + box.shape[2]]
                is_drawn = box != KEEP
                if stamp.is_soft:
                    is_drawn &= stamp.up + np.arange(box.shape[2]) >= heights[where][..., None]
                np.copyto(room, box, where=is_drawn)

    def raise_tops(self, near: Iterable[Placed], patch: Patch, top_view: TopView) -> None:
        for site in self._reaching(near, patch):
            for stamp in self.stamps(site):
                box, (i, j) = _sampled(stamp, patch)
                if box.size and stamp.up + box.shape[2] >= site.layer:
                    height, top, glow, deck = top_view
                    under = TopView(height[i, j], top[i, j], glow[i, j], deck[:, i, j])
                    self._raise(stamp._replace(box=box), site.layer, under)

    def _raise(self, stamp: Stamp, ground: int, view: TopView) -> None:
        """The stamp's columns are the view's samples."""
        shows = self._shows[stamp.box]
        if stamp.is_soft:
            shows &= stamp.up + np.arange(shows.shape[2]) >= view.height[..., None]
        tall = shows.shape[2] - shows[..., ::-1].argmax(axis=2)
        bottom, top = stamp.up + shows.argmax(axis=2), stamp.up + tall
        covers = shows.any(axis=2) & (top >= view.height)
        view.top[covers] = np.take_along_axis(stamp.box, tall[..., None] - 1, 2)[covers, 0]
        view.glow[covers & (top > ground)] = 0
        # A crown or an arch would be a pillar if it were drawn down to the ground.
        is_deck = covers & stamp.is_soft & (bottom > view.height)
        view.deck[:, is_deck] = bottom[is_deck], top[is_deck]
        view.height[covers & ~is_deck] = top[covers & ~is_deck]

    def _reaching(self, near: Iterable[Placed], patch: Patch) -> Iterator[Placed]:
        span = patch.step * patch.count
        for site in near:
            reach = self._map.footprints[site.kind].reach
            if (
                site.face == patch.face
                and -reach <= site.i - patch.i < span + reach
                and -reach <= site.j - patch.j < span + reach
            ):
                yield site

    def _stamps(self, site: Placed) -> list[Stamp]:
        """In the cells of the site's face, cut to its reach and to the build limits."""
        footprint, stamps = self._map.footprints[site.kind], []
        luck, layer = hash_point(footprint.seed, site.face, site.i, site.j), site.layer
        if isinstance(self._map.kinds[site.kind].build, sites.Grown):
            # These are slow to draw and many, and do not depend on their height.
            luck, layer = footprint.seed + luck % _SPECIMENS, 0
        for drawn in self._design(site.kind, luck, layer):
            stamp = drawn.turned(self._blocks, site.turns) if site.turns else drawn
            first = (
                max(stamp.i, -footprint.reach),
                max(stamp.j, -footprint.reach),
                max(stamp.up, CORE_LAYERS - site.layer),
            )
            ends = footprint.reach + 1, footprint.reach + 1, LAYERS - site.layer
            kept = tuple(
                slice(a - at, max(b - at, 0))
                for a, b, at in zip(first, ends, stamp[:3], strict=True)
            )
            stamps.append(
                Stamp(*first, stamp.box[kept], stamp.is_soft).moved(site.i, site.j, site.layer)
            )
        return [it for it in stamps if it.box.size]

    def _draw(self, kind: int, luck: int, layer: int) -> list[Stamp]:
        site, radius = self._map.kinds[kind], self._map.footprints[kind].radius
        setting = Setting(
            self._blocks, HashRandom(luck), radius, radius * site.level, layer, self._map.scale
        )
        return _DESIGNERS[type(site.build)](site.build, setting)

    def _sorted_into_chunks(self, site: Placed) -> dict[ChunkKey, list[Stamp]]:
        found = defaultdict(list)
        for stamp in self.stamps(site):
            spans = (
                range(at // CHUNK, (at + side - 1) // CHUNK + 1)
                for at, side in zip(stamp[:2], stamp.box.shape, strict=False)
            )
            for i, j in product(*spans):
                found[ChunkKey(site.face, i, j)].append(stamp)
        return dict(found)


def _sampled(stamp: Stamp, patch: Patch) -> tuple[States, tuple[slice, ...]]:
    """The columns of a stamp that a patch has samples in, and which samples those are."""
    inside, where = [], []
    for start, side, corner in zip(stamp[:2], stamp.box.shape, (patch.i, patch.j), strict=False):
        offset = corner + patch.step // 2 - start
        first, end = (min(max(-((offset - it) // patch.step), 0), patch.count) for it in (0, side))
        inside.append(
            slice(
                offset + first * patch.step,
                offset + end * patch.step if end > first else offset + first * patch.step,
                patch.step,
            )
        )
        where.append(slice(first, end))
    return stamp.box[tuple(inside)], tuple(where)
