"""One tick of every monster and shot on a body: it gives chase, warns, lunges and rests."""

import math
from typing import Any, NamedTuple

from planetcraft.content.arrays import Bytes, Floats, Light
from planetcraft.game.constants import TICK
from planetcraft.game.entities.kinds import BY_DAY, HUNT, SHOOT, Traits, keeps_hours
from planetcraft.game.entities.paths import BARRIER, CLEAR, FLOOR, LONGEST_DROP, WATER
from planetcraft.game.entities.senses import (
    HEEDLESS,
    bearing,
    clamped,
    column_at,
    note_collider,
    roll,
    set_vector,
    turned,
)
from planetcraft.game.players.player import HEIGHT, RADIUS
from planetcraft.game.state import Entities
from planetcraft.jit import helper, kernel
from planetcraft.physics.collider import Collider, move_collider
from planetcraft.physics.collision import CollisionGrid
from planetcraft.planet.lattice import LAYERS, up_at
from planetcraft.planet.noise import mix
from planetcraft.planet.vectors import (
    Vector,
    add,
    advanced,
    cross,
    length,
    leveled,
    scaled,
    subtract,
    unit,
    vector_of,
)
from planetcraft.world.columns import MISSING
from planetcraft.world.light_flood import SKY, level_of

RESTING, ROAMING, CHASING, WARNING, LUNGING, RECOVERING, FLEEING = range(7)
_NOBODY = -1
_SUNLIT, _FLEEING_SECONDS = 8, 3.0
# It holds its aim for this share of a warning, so that one who steps aside in time is missed.
_COMMITTED = 0.3
_HOP, _CHEST, _SIGHT_STEP = 1.3, 1.2, 0.3
_REACHED, _ELBOW_ROOM, _POINT_BLANK = 0.35, 0.9, 1.2


class Hunt(NamedTuple):
    grid: CollisionGrid
    body: int
    gravity: float
    sun: Vector
    players: Floats  # [player, (ground, layer of the feet, id)], of those that can be hunted
    light: Light
    passage: Bytes
    kinds: Traits


@kernel
def move_monsters(hunt: Hunt, rows: Entities) -> int:
    """Return how many have something to report."""
    reports = 0
    for index in range(len(rows)):
        monster = rows[index]
        kind = hunt.kinds[monster["kind"]]
        if monster["body"] != hunt.body or not (kind["is_monster"] or kind["gait"] == SHOOT):
            continue
        monster["warns"] = monster["strikes"] = monster["hits"] = False
        monster["ticks_left"] -= 1
        if monster["decides"] and kind["is_monster"]:
            _decide(hunt, monster, kind)
            _make_room(hunt, rows, index)
        if not monster["leaves"]:
            _attack(hunt, monster, kind)
        _move(hunt, monster, kind)
        reports += monster["warns"] or monster["strikes"] or monster["hits"]
    return reports


@helper
def _begin(monster: Any, mood: int, seconds: float) -> None:
    monster["mood"], monster["ticks_left"] = mood, int(seconds / TICK)


@helper
def _prey_of(hunt: Hunt, monster: Any) -> int:
    for player in range(len(hunt.players)):
        if hunt.players[player, 4] == monster["prey"]:
            return player
    return _NOBODY


@helper
def _way_to(hunt: Hunt, monster: Any, kind: Any, player: int) -> tuple[Vector, float]:
    """From its middle to their chest: the level step, and the layers up."""
    step = subtract(vector_of(hunt.players[player]), vector_of(monster["ground"]))
    return step, hunt.players[player, 3] + _CHEST - _middle(monster, kind)


@helper
def _middle(monster: Any, kind: Any) -> float:
    return float(
        monster["layer"] + (max(0.7 * kind["height"], 0.6) if kind["gait"] == HUNT else 0.2)
    )


@helper
def _decide(hunt: Hunt, monster: Any, kind: Any) -> None:
    up, mood = up_at(hunt.grid.lattice, vector_of(monster["ground"])), monster["mood"]
    is_sunlit = level_of(monster["light"], SKY) >= _SUNLIT and keeps_hours(BY_DAY, hunt.sun, up)
    if mood == FLEEING:
        monster["leaves"] |= monster["ticks_left"] <= 0
    elif kind["shuns_sun"] and is_sunlit:
        _begin(monster, FLEEING, _FLEEING_SECONDS * (0.5 + roll(monster)))
    elif mood <= CHASING:
        chosen, nearest = _NOBODY, kind["notices"] * (1.3 if mood == CHASING else 1.0)
        for player in range(len(hunt.players)):
            step, above = _way_to(hunt, monster, kind, player)
            if math.hypot(length(step), above) < nearest:
                chosen, nearest = player, math.hypot(length(step), above)
        if chosen == _NOBODY:
            _roam(monster)
            return
        monster["prey"], monster["mood"] = hunt.players[chosen, 4], CHASING
        is_steady = not monster["hurt"] and not monster["leaves"] and monster["size"] == 1
        if nearest < kind["attack_range"] and is_steady and _can_lunge(hunt, monster, kind, chosen):
            _begin(monster, WARNING, kind["attack_warning"])
            monster["warns"] = True


@helper
def _roam(monster: Any) -> None:
    monster["prey"] = monster["path_length"] = 0
    if monster["mood"] == CHASING or monster["ticks_left"] <= 0:
        _begin(monster, ROAMING if roll(monster) < 0.7 else RESTING, mix(1.5, 5.0, roll(monster)))
        monster["turn"] = mix(-2.2, 2.2, roll(monster))


@helper
def _make_room(hunt: Hunt, rows: Entities, index: int) -> None:
    """Or those that follow one path would end up inside each other."""
    monster = rows[index]
    for other in range(len(rows)):
        if rows[other]["kind"] == monster["kind"] and rows[other]["body"] == monster["body"]:
            away = subtract(vector_of(monster["ground"]), vector_of(rows[other]["ground"]))
            if 0 < length(away) < _ELBOW_ROOM and abs(rows[other]["layer"] - monster["layer"]) < 1:
                velocity = advanced(vector_of(monster["velocity"]), unit(away), 1.2)
                set_vector(monster["velocity"], velocity)
                return


@helper
def _attack(hunt: Hunt, monster: Any, kind: Any) -> None:
    mood, prey = monster["mood"], _prey_of(hunt, monster)
    share = 1 - monster["ticks_left"] * TICK / kind["attack_warning"]
    monster["warning"] = share if mood == WARNING else 0.8 * monster["warning"]
    monster["lunge"] = mix(monster["lunge"], 1.0 * (mood == LUNGING), 0.35)
    if mood == WARNING and prey != _NOBODY and share < 1 - _COMMITTED:
        step, above = _way_to(hunt, monster, kind, prey)
        above *= kind["gait"] != HUNT
        distance = max(math.hypot(length(step), above), 1e-6)
        set_vector(monster["aim"], scaled(step, 1 / distance))
        monster["aim"][3] = above / distance
    elif mood == WARNING and monster["ticks_left"] <= 0:
        _begin(monster, LUNGING, kind["attack_lasts"])
        monster["strikes"], monster["blocked"] = True, False
        if monster["on_ground"]:
            monster["rise"] = kind["attack_rise"]
    elif mood == LUNGING:
        for player in range(len(hunt.players)):
            if not monster["hits"] and _touches(hunt, monster, kind, player):
                monster["hits"], monster["prey"] = True, hunt.players[player, 4]
        is_shot = kind["gait"] == SHOOT
        is_stopped = monster["blocked"] or (is_shot and monster["rise"] == 0 != monster["aim"][3])
        if monster["hits"] or monster["ticks_left"] <= 0 or is_stopped:
            _begin(monster, RECOVERING, kind["attack_rests"])
            monster["leaves"] |= is_shot
    elif mood == RECOVERING and monster["ticks_left"] <= 0:
        monster["mood"] = CHASING


@helper
def _touches(hunt: Hunt, monster: Any, kind: Any, player: int) -> bool:
    above, reach = hunt.players[player, 3] - monster["layer"], kind["attack_reach"]
    apart = length(_way_to(hunt, monster, kind, player)[0])
    is_level = -HEIGHT - reach < above < kind["height"] + reach
    return bool(is_level and apart < kind["radius"] + RADIUS + reach) and _sees(
        hunt, monster, kind, player
    )


@helper
def _passage(hunt: Hunt, ground: Vector, layer: float) -> int:
    column = column_at(hunt.grid, ground)
    if column == MISSING or layer < 0:
        return BARRIER
    return CLEAR if layer >= LAYERS else int(hunt.passage[hunt.grid.blocks[column, int(layer)]])


@helper
def _sees(hunt: Hunt, monster: Any, kind: Any, player: int) -> bool:
    """Nothing strikes through a wall, a pane or a shut door."""
    step, above = _way_to(hunt, monster, kind, player)
    count = int(math.hypot(length(step), above) / _SIGHT_STEP) + 1
    for sample in range(count + 1):
        ground = advanced(vector_of(monster["ground"]), step, sample / count)
        if _passage(hunt, ground, _middle(monster, kind) + above * sample / count) >= FLOOR:
            return False
    return True


@helper
def _can_lunge(hunt: Hunt, monster: Any, kind: Any, player: int) -> bool:
    """One on foot comes closer, rather than throw itself at a step or into a pit."""
    step = _way_to(hunt, monster, kind, player)[0]
    if kind["gait"] == HUNT and length(step) > _POINT_BLANK:
        feet = _passage(hunt, vector_of(monster["ground"]), monster["layer"])
        if not (monster["on_ground"] or feet == WATER):
            return False
        for sample in range(1, int(2 * length(step))):
            ground = advanced(vector_of(monster["ground"]), unit(step), sample / 2)
            fall = _fall_at(hunt, ground, monster["layer"])
            if fall < 0 or (fall > LONGEST_DROP and kind["attack_rise"] == 0):
                return False
    return _sees(hunt, monster, kind, player)


@helper
def _fall_at(hunt: Hunt, ground: Vector, layer: float) -> int:
    """How many layers one would drop there. More than is safe, if it is onto lava."""
    for drop in range(-1, LONGEST_DROP + 1):
        found = _passage(hunt, ground, layer - drop - 0.5)
        if found != CLEAR:
            return drop if found != BARRIER or drop < 0 else LONGEST_DROP + 1
    return LONGEST_DROP + 1


@helper
def _course(hunt: Hunt, monster: Any, kind: Any, up: Vector) -> tuple[Vector, float, float]:
    """Which way it wants to face, how fast to go, and the layer that it makes for."""
    mood, prey, forward = monster["mood"], _prey_of(hunt, monster), vector_of(monster["forward"])
    if mood in (WARNING, LUNGING):
        return vector_of(monster["aim"]), 0.0, monster["layer"]
    if prey == _NOBODY:
        speed = kind["speed"] * (0.0 if mood == RESTING else 1.3 if mood == FLEEING else 0.35)
        return turned(forward, up, monster["turn"]), speed, monster["layer"]
    step, layer = _way_to(hunt, monster, kind, prey)[0], hunt.players[prey, 3]
    if mood == FLEEING:
        return scaled(step, -1.0), 1.3 * kind["speed"], monster["layer"] + 2
    if kind["gait"] != HUNT:
        # It circles at its distance.
        inward = clamped(length(step) - kind["spacing"], 2.0) / 2
        around = scaled(cross(up, step), (1 - abs(inward)) * (1 if monster["id"] % 2 else -1))
        return advanced(around, step, inward), kind["speed"], layer + kind["low"]
    if mood == RECOVERING:
        return step, 0.0, layer
    while monster["path_step"] < monster["path_length"]:
        waypoint = monster["path"][monster["path_step"]]
        onward = subtract(vector_of(waypoint), vector_of(monster["ground"]))
        if length(onward) > _REACHED:
            return onward, kind["speed"], waypoint[3]
        monster["path_step"] += 1
    return step, kind["speed"] * (length(step) > 1), layer


@helper
def _move(hunt: Hunt, monster: Any, kind: Any) -> None:
    ground, layer = vector_of(monster["ground"]), monster["layer"]
    up, column = up_at(hunt.grid.lattice, ground), column_at(hunt.grid, ground)
    monster["light"] = hunt.light[column, min(int(_middle(monster, kind)), LAYERS - 1)]
    way, speed, goal = _course(hunt, monster, kind, up)
    forward, way = vector_of(monster["forward"]), leveled(way, up)
    turn = clamped(bearing(forward, up, way), kind["turns"] * TICK)
    forward, monster["turn"] = unit(turned(forward, up, turn)), monster["turn"] - turn
    way = unit(way) if length(way) > 1e-6 else forward
    rise, grip = monster["rise"], 0.04 if monster["hurt"] else 0.25
    if kind["gait"] == HUNT:
        speed, rise = _on_foot(hunt, monster, kind, way, speed)
    elif monster["mood"] == LUNGING:
        rise = monster["aim"][3] * kind["attack_speed"]
    else:
        climb = kind["speed"] if monster["blocked"] else clamped(2 * (goal - layer), kind["speed"])
        rise = mix(rise, climb, 0.1)
    wanted = scaled(way, speed)
    if monster["mood"] == LUNGING and not monster["hurt"]:
        wanted, grip = scaled(leveled(vector_of(monster["aim"]), up), kind["attack_speed"]), 1.0
    velocity = add(scaled(vector_of(monster["velocity"]), 1 - grip), scaled(wanted, grip))
    size, stands = (kind["radius"], kind["height"]), monster["on_ground"]
    before = Collider(ground, layer, forward, size[0], size[1], velocity, rise, stands, False)
    note_collider(hunt.grid.lattice, monster, move_collider(hunt.grid, before, TICK, HEEDLESS))


@helper
def _on_foot(hunt: Hunt, monster: Any, kind: Any, way: Vector, speed: float) -> tuple[float, float]:
    """Its speed and its rise. Off a path, it stops short of cliffs and lava."""
    ground, layer = vector_of(monster["ground"]), monster["layer"]
    swims = _passage(hunt, ground, layer + 0.45 * kind["height"]) == WATER
    rise = mix(monster["rise"], 1.5, 0.15) if swims else monster["rise"] - hunt.gravity * TICK
    if speed == 0 or not (swims or monster["on_ground"]):
        return speed, max(rise, -kind["fastest_fall"])
    has_path = monster["mood"] == CHASING and monster["path_step"] < monster["path_length"]
    ahead = advanced(ground, way, kind["radius"] + 0.3)
    hop = math.sqrt(2 * hunt.gravity * _HOP)
    if has_path and monster["path"][monster["path_step"]][4] and _fall_at(hunt, ground, layer) > 0:
        return speed, hop
    if monster["blocked"] and _passage(hunt, ahead, layer + 0.5) == FLOOR:
        if _passage(hunt, ahead, layer + 1.5 + swims) < FLOOR:
            rise = hop
        else:
            monster["turn"] = 2.0
    elif not has_path and _fall_at(hunt, ahead, layer) > LONGEST_DROP:
        speed, monster["turn"] = 0.0, 2.0
    return speed * (0.6 if swims else 1.0), rise
