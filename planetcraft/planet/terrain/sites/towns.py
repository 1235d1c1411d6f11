"""A town: lots round a square. Each has a street on every side, so no street is a dead end."""

from itertools import product

from planetcraft.content.arrays import States
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.terrain.sites import House, Town
from planetcraft.planet.terrain.sites.drafts import Setting, Stamp, blank, centered
from planetcraft.planet.terrain.sites.grown import design_grown
from planetcraft.planet.terrain.sites.houses import EAVES, design_house

_LOT, _STREET = 13, 3
_PITCH, _HALF = _LOT + _STREET, _LOT // 2
# Of the lots that do not face the square.
_EMPTY, _FIELDS, _GARDENS = 0.12, 0.2, 0.1


def design_town(town: Town, setting: Setting) -> list[Stamp]:
    lots, random = _lots(setting), setting.random
    landmarks = [it for it in town.houses if it.landmark]
    homes, streets, stamps = [it for it in town.houses if not it.landmark], [], []
    for a, b in lots:
        luck, is_central = random.roll(), max(abs(a), abs(b)) <= 1
        if (a, b) == (0, 0) and len(lots) > 1:
            own = _square(town, setting)
        elif is_central or luck > _EMPTY + _FIELDS + _GARDENS:
            own = _home(town, setting, landmarks.pop() if landmarks else random.choice(homes))
        elif luck > _EMPTY + _FIELDS:
            own = [*_garden(town, setting), *design_grown(town.tree, setting)]
        elif luck > _EMPTY:
            own = _field(town, setting)
        else:
            continue
        # Doors face the square.
        turns = (3 if a > 0 else 1) if abs(a) > abs(b) else (0 if b > 0 else 2)
        streets.append(_streets(town, setting).moved(a * _PITCH, b * _PITCH))
        stamps += [it.turned(setting.blocks, turns).moved(a * _PITCH, b * _PITCH) for it in own]
    return streets + stamps


def _lots(setting: Setting) -> list[tuple[int, int]]:
    """Those whose streets are all on level ground, from the middle outwards."""
    most, lots = int(setting.level_radius) // _PITCH, []
    for a, b in product(range(-most, most + 1), repeat=2):
        i, j = (abs(it) * _PITCH + _HALF + _STREET for it in (a, b))
        if i * i + j * j <= setting.level_radius * setting.level_radius:
            lots.append((a * a + b * b, setting.random.roll(), a, b))
    return [(a, b) for _, _, a, b in sorted(lots)]


def _streets(town: Town, setting: Setting) -> Stamp:
    box = blank(_PITCH + _STREET, _PITCH + _STREET, 5)
    for sides in (box, box.swapaxes(0, 1)):
        sides[:_STREET, :, 0] = sides[-_STREET:, :, 0] = setting.state(town.street)
    for corner in (_STREET, -1 - _STREET):
        box[corner, corner, 0] = setting.state(town.street)
        box[corner, corner, 1:4], box[corner, corner, 4] = (
            setting.state(town.post),
            setting.state(town.lamp),
        )
    return centered(box, -1)


def _home(town: Town, setting: Setting, house: House) -> list[Stamp]:
    building = centered(design_house(house, setting), -1)
    building = building._replace(j=_HALF + 1 - building.box.shape[1])
    depth, yard = building.j + EAVES + _HALF, _flowers(town, setting, 0.3)
    yard[_HALF, :depth] = setting.state(town.path), AIR
    return [centered(yard, -1), building]


def _flowers(town: Town, setting: Setting, share: float) -> States:
    """A lot's ground and the layer over it. Its corners are left to the lamp posts."""
    box = blank(_LOT, _LOT, 2)
    flower = setting.state(setting.random.choice(town.flowers))
    box[1:-1, 1:-1, 1][setting.rolls((_LOT - 2, _LOT - 2)) < share] = flower
    return box


def _garden(town: Town, setting: Setting) -> list[Stamp]:
    return [centered(_flowers(town, setting, 0.4), -1)]


def _field(town: Town, setting: Setting) -> list[Stamp]:
    box = blank(_LOT - 2, _LOT - 2, 2)
    box[..., 1] = setting.state(town.fence)
    for rows in (box[1 : _HALF - 1, 1:-1], box[_HALF:-1, 1:-1]):
        rows[:] = setting.state(town.soil), setting.state(setting.random.choice(town.crops))
    box[_HALF - 1, :-1] = setting.state(town.path), AIR
    return [centered(box, -1)]


def _square(town: Town, setting: Setting) -> list[Stamp]:
    """A well, and two market stalls."""
    box, state = blank(_LOT, _LOT, 6), setting.state
    box[..., 0] = state(town.square)
    well = box[_HALF - 2 : _HALF + 3, _HALF - 2 : _HALF + 3]
    well[..., 1], well[1:-1, 1:-1, 1] = state(town.well), state("water")
    well[2, 2, 1:4], well[2, 2, 4] = state(town.well), state(town.lamp)
    for stall in (box[:3, -3:], box[-3:, :3]):
        stall[::2, ::2, 1:4], stall[1, 1, 1] = state(town.fence), state(town.well)
        stall[..., 4] = state(town.awnings[0])
        stall[1, :, 4] = state(setting.random.choice(town.awnings[1:] or town.awnings))
    return [centered(box, -1)]
