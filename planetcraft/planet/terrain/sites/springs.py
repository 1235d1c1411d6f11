"""Liquid above the sea: a waterfall off a cliff, and the lake in a crater."""

import numpy as np

from planetcraft.content.blocks.tables import AIR
from planetcraft.content.terrain.sites import Pool, Waterfall
from planetcraft.planet.lattice import SEA_LEVEL
from planetcraft.planet.terrain.sites.drafts import Setting, Stamp, blank, centered


def design_waterfall(fall: Waterfall, setting: Setting) -> list[Stamp]:
    """It runs along +i. Each cell holds what the rules of flow would put there, so it lasts."""
    brink, drop, blocks = int(setting.level_radius), setting.layer - SEA_LEVEL, setting.blocks
    liquid, bed = setting.state(fall.liquid), setting.state(fall.bed)
    box = blank(brink + 7, 7, drop + 2)
    top, lip = drop + 1, brink + 3
    box[:lip, 1:-1, top - 1 :] = box[1:6, :, top - 1 :] = bed
    box[1:lip, 2:-2, top] = box[2:5, 1:-1, top] = liquid
    box[lip:, 1:-1] = AIR
    box[lip:, 1:-1, :2] = liquid
    box[lip, 2:-2, 2:top] = blocks.falling(liquid)
    box[lip, 2:-2, top] = blocks.flowing(liquid, int(blocks.rules.level[liquid]) - 1)
    return [Stamp(-3, -3, -drop - 2, box)]


def design_pool(pool: Pool, setting: Setting) -> list[Stamp]:
    radius = int(pool.radius * setting.radius)
    bed, surface = sorted(int(it * setting.scale) for it in pool.heights)
    i, j = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    box = blank(2 * radius + 1, 2 * radius + 1, surface - bed)
    box[i * i + j * j <= radius * radius] = setting.state(pool.liquid)
    return [centered(box, bed, is_soft=True)]
