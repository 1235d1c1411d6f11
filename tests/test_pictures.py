"""What the renderer shows, checked by what the pixels must be like."""

import numpy as np
import pytest
from msgspec.structs import replace
from scenes import (
    CORNER_COLUMNS,
    EARTH,
    EDGE_COLUMNS,
    above,
    both_shapes,
    everywhere,
    fill,
    heartland,
    long_for,
    make,
    normalized,
    pixels,
    plain,
    point,
    sky_mask,
    up_at,
)

from planetcraft import Cell
from planetcraft.render.visibility import culling, portals, visible_set
from planetcraft.scene.photo import headless_renderer

pytestmark = pytest.mark.usefixtures("each_profile")
# For where the land lies, which no shortcut changes in a photo.
mostly_gpu = pytest.mark.parametrize(
    "each_profile", ["gpu", pytest.param("software", marks=pytest.mark.long)], indirect=True
)


@everywhere
@mostly_gpu
def test_a_sealed_room_shows_no_sky(site, rng):
    world, floor = plain(site, 94)
    fill(world, floor, 9, 4, "air")
    for direction in rng.normal(size=(6, 3)):
        assert not sky_mask(world, point(world, above(floor)), direction, (480, 270)).any()


def test_no_edge_or_corner_of_the_cube_shows_a_crack():
    world = make(64)
    for column in EDGE_COLUMNS + CORNER_COLUMNS[::3]:
        eye = point(world, Cell(*column, 131))
        assert not sky_mask(world, eye, -eye, (256, 256)).any()


@pytest.mark.parametrize("size", [64, 512, pytest.param(8192, marks=pytest.mark.long), EARTH])
@mostly_gpu
def test_no_sky_shows_inside_the_land_at_any_altitude(size, rng):
    world, radius = make(size, "default", 2), 0.7 * size
    up, ahead = normalized((1, 1, 1.02)), normalized(np.cross((1, 1, 1), rng.normal(size=3)))
    floor = world._chunks.terrain.ceiling - 128
    for altitude in np.geomspace(1.2 * floor, 3 * radius, 7):
        # Aim below the horizon. Every ray that points under the deepest sea bed must meet land.
        limb = np.arcsin(max(radius - 45, 0.8 * radius) / (radius + altitude))
        gaze = np.sin(0.7 * limb) * ahead - np.cos(0.7 * limb) * up
        gaze, right = normalized(gaze), normalized(np.cross(gaze, up))
        y, x = (
            (np.indices((270, 480)) - np.reshape((134.5, 239.5), (2, 1, 1)))
            * np.tan(np.radians(35))
            / 135
        )
        rays = gaze + x[..., None] * right - y[..., None] * np.cross(right, gaze)
        inside = rays @ -up / np.linalg.norm(rays, axis=2) > np.cos(0.99 * limb)
        sky = sky_mask(world, up * (radius + altitude), gaze, (480, 270), quality="low")
        assert inside.mean() > 0.02
        assert not sky[inside].any(), altitude


@pytest.mark.parametrize("size", long_for([0, 64, 512], 0))
@mostly_gpu
def test_culling_removes_much_and_changes_nothing(size, rng, monkeypatch):
    def see_everything(near, sight):
        portals.flood_from_eye(near, sight)
        sight.seen[near.shown], sight.outside[:], sight.escape[:4] = 0xFFFF, 1, portals.WHOLE_SCREEN

    world = make(size, "default", 4)
    column = [Cell(0, i, 2, layer) for i in range(0, 60, 5) for layer in range(20, 190, 3)]
    cells = [cell for cell in column if world.block(cell) == "air"]
    cells = [c for c in cells if c.layer < 110][::9][:5] + [c for c in cells if c.layer >= 110][
        ::31
    ][:7]
    views = [(point(world, cell), rng.normal(size=3) - 0.5 * up_at(world, cell)) for cell in cells]

    def render():
        return [
            (
                pixels(world, *view, view="normals", quality="low"),
                headless_renderer().renderer.triangles,
            )
            for view in views
        ]

    culled = render()
    monkeypatch.setattr(visible_set, "flood_from_eye", see_everything)
    monkeypatch.setattr(culling, "_LEEWAY", 1e9)
    whole = render()
    for (few, _), (everything, _) in zip(culled, whole, strict=True):
        assert (few != everything).any(axis=2).mean() < 0.001
    assert sum(count for _, count in culled) < 0.2 * sum(count for _, count in whole)


def test_a_scene_looks_the_same_far_from_the_origin():
    views = []
    for far in (0, 2**29):
        world = make(0)
        fill(world, Cell(0, far + 4, -far + 3, 128), 2, 2, "brick")
        views.append(pixels(world, (far + 0.3, -far + 0.2, 131.3), (1, 0.8, -0.6), view="normals"))
    assert views[0].std() > 5
    assert (views[0] != views[1]).any(axis=2).mean() < 0.001


@mostly_gpu
def test_a_photo_does_not_depend_on_the_ones_before():
    world, eye = make(512, "default", 1), normalized((1, 0.2, 0.3)) * 400
    first = pixels(world, eye, (-1, 1, 0), hour=16)
    pixels(world, eye * 1.2, (-1, -1, 0), hour=3, quality="low", style="ink")
    pixels(make(64), eye, -eye)
    pixels(world, eye + 20, (0, 1, 0))
    assert np.array_equal(first, pixels(world, eye, (-1, 1, 0), hour=16))


@pytest.mark.parametrize("block", ["brick", "air"], ids=["building", "pit"])
def test_the_player_s_work_shows_from_orbit_in_its_colour(block):
    world, site = make(512), Cell(0, 511, 511, 128 if block == "brick" else 122)
    eye = 2 * point(world, site)
    before = pixels(world, eye, -eye, (300, 300), view="albedo")
    fill(world, site, 9, 6 if block == "air" else 1, block)
    after = pixels(world, eye, -eye, (300, 300), view="albedo")
    assert 20 < (np.abs(after - before).max(axis=2) > 15).sum() < 300
    red, green, _ = after[149, 149]
    assert red > 0.93 * green


def test_far_land_has_the_colour_of_near_land():
    world = make(4096)
    ground = point(world, Cell(0, 2048, 2048, 127))
    near, far = (
        pixels(world, ground + np.array((height, 0, 0)), (-1, 0, 0), quality="low")[
            35:55, 70:90
        ].mean((0, 1))
        for height in (110, 165)
    )
    assert far == pytest.approx(near, abs=4)


@both_shapes
def test_shadows_fall_away_from_the_sun_and_level_ground_has_no_acne(size):
    world = make(size)
    middle = world.surface(0.01, 0.01)
    eye, down = point(world, above(middle, 14)), -up_at(world, middle)
    for hour in (6.6, 9, 12):
        lit, unshadowed = (
            pixels(world, eye, down, hour=hour, quality=q).mean(2) for q in ("high", "low")
        )
        assert np.percentile(lit / unshadowed, 0.5) > 0.9
    fill(world, above(middle), 1, 7, "stone")
    for hour, shadow_side in ((9, -1), (15, 1)):
        lit, unshadowed = (
            pixels(world, eye, down, hour=hour, quality=q).mean(2) for q in ("high", "low")
        )
        columns = np.nonzero(lit < 0.85 * unshadowed)[1]
        assert len(columns) > 100
        assert shadow_side * (np.median(columns) - 80) > 10


def test_leaves_cast_a_dappled_shadow_and_stone_a_solid_one():
    spreads = []
    for block in ("leaves", "stone"):
        world = make(0)
        fill(world, Cell(0, 0, -1, 131), 2, 1, block)
        shade = pixels(world, (0.5, 0.9, 128.9), (0, 0, -1), (90, 90)) / pixels(
            make(0), (0.5, 0.9, 128.9), (0, 0, -1), (90, 90)
        )
        assert np.median(shade) < 0.85
        spreads.append(shade[..., 1].std())
    assert spreads[0] > 1.5 * spreads[1]


@pytest.mark.parametrize("quality", ["low", "high"])
def test_a_cave_is_dark_until_a_lamp_warms_it(quality):
    world, floor = plain("corner", 100)
    fill(world, floor, 4, 4, "air")
    eye = point(world, above(floor, 2))
    assert pixels(world, eye, -eye, quality=quality).mean() < 20
    world.set_block(above(floor, 3), "lamp")
    red, green, blue = pixels(world, eye, -eye, quality=quality).mean(axis=(0, 1))
    assert red > green > blue > 30


@both_shapes
@pytest.mark.parametrize("quality", ["low", "high"])
def test_water_is_blue_and_lava_red_from_inside(size, quality):
    for liquid, strongest in (("water", 2), ("lava", 0)):
        world, floor = make(size), Cell(0, 0, 0, 120)
        fill(world, floor, 3, 8, liquid)
        picture = pixels(
            world, point(world, above(floor, 4)), -up_at(world, floor), quality=quality
        )
        assert picture.mean(axis=(0, 1)).argmax() == strongest
        assert picture[:10, :10].mean() < 0.9 * picture[35:55, 70:90].mean()


@both_shapes
def test_the_sky_is_blue_at_noon_red_at_sunset_and_starry_at_night(size):
    world = make(size)
    cell = above(world.surface(0, 0), 3)
    eye, up, west = point(world, cell), up_at(world, cell), (0, -1, 0) if size else (-1, 0, 0)
    noon, dusk = (
        pixels(world, eye, west, hour=hour)[36:43, 40:60].mean(axis=(0, 1)) for hour in (12, 18)
    )
    assert noon[2] > noon[1] > noon[0]
    assert dusk[0] > 1.2 * dusk[2]
    night = pixels(world, eye, up + west, (480, 270), hour=0)
    red, green, blue = night.mean(axis=(0, 1))
    assert 60 > blue > red > green
    assert (night.min(axis=2) > 110).sum() > 20


def test_from_orbit_there_is_a_blue_rim_and_a_night_side():
    picture = pixels(make(512), (800, 0, 0), (-1, 0, 0), (300, 300), hour=18)
    radius = round(150 * np.tan(np.arcsin(358.4 / 800)) / np.tan(np.radians(35)))
    assert picture[150, 80].mean() > 2.5 * picture[150, 220].mean()
    rim, space = picture[150, 148 - radius], np.median(picture[140:160, 120 - radius], axis=0)
    assert rim[2] > max(1.2 * rim[0], 1.8 * space[2])


@both_shapes
def test_clouds_cover_part_of_the_sky_and_drift(size):
    world = make(size, "default", 1)
    cell = world.surface(0, 0)._replace(layer=140)
    cell = max(cell, above(world.surface(0, 0), 2))

    def cloud():
        sky = pixels(world, point(world, cell), up_at(world, cell), (320, 90), hour=8.5)
        return sky[..., 0] > 0.82 * sky[..., 2]

    before = cloud()
    world.step(30)
    assert 0.03 < before.mean() < 0.9
    assert (before != cloud()).mean() > 0.03


def test_a_flat_world_fades_into_haze_that_meets_the_sky():
    column = pixels(make(0), (0, 0, 400), (1, 0, 0), (80, 360), hour=12, quality="low")[:, 40]
    assert np.abs(np.diff(column[150:230], axis=0)).max() < 14
    assert column[-1, 1] > 1.2 * column[-1, 2]


@pytest.mark.parametrize("far", [0, 10**6, -(2**30) + 7])
@mostly_gpu
def test_a_flat_world_has_land_up_to_the_horizon(far):
    world = make(0, "default", 1)
    for layer in (260, 640, 20_000):
        sky = sky_mask(world, (far + 0.3, -far, layer), (1, 0.4, 0), (320, 180), quality="low")
        assert not sky[92:].any()
        assert sky[:88].all()


def test_a_building_in_a_flat_world_shows_from_afar():
    world, site = make(0), Cell(0, -1, -(10**6), 128)
    eye = np.add(point(world, site), (0, 0, 500))
    fill(world, site, 12, 1, "brick")
    red, green, _ = pixels(world, eye, (0, 0, -1), (300, 300), view="albedo").transpose(2, 0, 1)
    assert not len(headless_renderer().scenery.near.meshes.shown_chunks)
    assert 30 < (red > green)[140:160, 140:160].sum() == (red > green).sum() < 100


@pytest.mark.parametrize("size", [(1, 1), (1, 300), (801, 3)])
def test_any_size_of_picture_works(size):
    assert make(64).photo((50, 0, 0), (-1, 0, 0), size, style="ink").size == size


def test_the_sea_has_no_seam_where_chunks_give_way_to_far_land():
    world = make(512, "default", 1)
    face, i, j = heartland(world._chunks.terrain, "ocean", 16)
    eye = point(world, Cell(face, 16 * i + 128, 16 * j + 128, 225))
    world._chunks.terrain.recipe = replace(world._chunks.terrain.recipe, cloud_cover=0.0)
    picture = pixels(world, eye, -eye, (240, 240), hour=9.5, quality="low")
    land = headless_renderer().scenery.near.meshes
    assert len(land.shown_chunks)
    assert len(land.shown_tiles)
    assert (np.abs(np.diff(picture[..., 1], axis=0)) > 22).mean() < 0.002


@pytest.mark.parametrize("height", [127.8, 127.87, 127.89, 127.9, 127.95, 128.05])
def test_water_shows_from_every_height_at_the_waterline(height):
    world = make(0)
    fill(world, Cell(0, 0, 0, 124), 8, 4, "water")
    red, _, blue = pixels(world, (0.5, 0.5, height), (0, 1, -0.5), quality="low")[60:].mean(
        axis=(0, 1)
    )
    assert blue > 1.3 * red  # the dry bed is grey, at 1.0


def test_a_bridge_is_not_a_wall_from_afar():
    world = make(4096)
    for i, j in np.ndindex(60, 6):
        world.set_block(Cell(0, 2020 + i, 2250 + j, 150), "planks")
    eye, under, deck = (
        point(world, Cell(0, 2050, j, k)) for j, k in ((2050, 146), (2250, 142), (2250, 150))
    )
    assert sky_mask(world, eye, under - eye, (641, 361))[180, 320]
    assert not sky_mask(world, eye, deck - eye, (641, 361))[178:183, 320].all()


def test_the_city_s_lamps_show_on_the_night_side():
    world = make(512, "default", 1)
    face, i, j = heartland(world._chunks.terrain, "city")
    eye = 2 * point(world, Cell(face, 16 * i + 48, 16 * j + 48, 128))
    red, _, blue = pixels(world, eye, -eye, (400, 400), hour=0)[160:240, 160:240].transpose(2, 0, 1)
    assert ((red > 90) & (red > 1.3 * blue)).sum() > 100


@pytest.mark.parametrize(("block", "moves"), [("leaves", True), ("poppy", True), ("glass", False)])
def test_the_wind_moves_leaves_and_plants(block, moves):
    world = make(0)
    world.set_block(Cell(0, 0, 2, 128), block)
    before = pixels(world, (0.5, 0, 128.6), (0, 1, 0), view="albedo")
    world.step(1.5)
    assert (before != pixels(world, (0.5, 0, 128.6), (0, 1, 0), view="albedo")).any() == moves


def test_no_dark_band_shows_where_near_water_meets_far_water():
    picture = pixels(make(0, "v1", 1), (2400, 3904, 268), (0.5, 0, -1))
    reds = picture[27:38, 80:100, 0].mean(axis=1)
    assert np.median(reds) - reds.min() < 12
