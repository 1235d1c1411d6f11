"""Pictures against those in `references/`. RENEW_REFERENCES=1 renews them; look afterwards."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scenes import above, fill, plain, point, steps_from

FOLDER = Path(__file__).with_name("references")
SHOW = ("brick", "glass", "lamp", "log", "leaves", "planks", "torch", "ice", "cobblestone")
CASES = {
    "corner by day": ("corner", {"hour": 9}),
    "corner by night": ("corner", {"hour": 22}),
    "flat at dusk, low quality": ("flat", {"hour": 17.5, "quality": "low"}),
    "flat in ink": ("flat", {"style": "ink"}),
    "edge as wireframe": ("edge", {"view": "wireframe"}),
    "earth as depth": ("earth's corner", {"view": "depth"}),
}


@pytest.mark.parametrize("name", CASES)
def test_a_picture_matches_its_reference(name, each_profile):
    site, options = CASES[name]
    world, middle = plain(site)
    fill(world, above(middle, -2), 1, 2, "water")
    steps = steps_from(world, middle, 6)
    for cell, block in zip(sorted(c for c in steps if steps[c] == 3), SHOW, strict=False):
        world.set_block(cell, block)
    eye = point(world, above(max(c for c in steps if steps[c] == 6), 3))
    picture = world.photo(eye, point(world, middle) - eye, (320, 180), **options)
    path = FOLDER / f"{name.replace(',', '').replace(' ', '-')}.png"
    if os.environ.get("RENEW_REFERENCES"):
        picture.save(path, optimize=True)
    difference = np.abs(np.asarray(picture, float) - np.asarray(Image.open(path)))
    # Leaves room for another version of the software renderer, which may round differently.
    assert difference.mean() < 1.5
    assert (difference.max(axis=2) > 40).mean() < 0.01
