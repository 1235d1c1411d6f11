"""Between a running game and its records: everything but the chunks."""

from collections.abc import Callable
from functools import partial

import msgspec

from planetcraft.content.registry import Registry
from planetcraft.game.body import Body, with_moon
from planetcraft.game.constants import PLANET
from planetcraft.game.game import Game
from planetcraft.game.items.stacks import OWN_SLOTS
from planetcraft.game.players.player import Player
from planetcraft.game.survivor import Place
from planetcraft.names import folded
from planetcraft.planet.lattice import LAYERS, Cell, has_cell, lattice_of
from planetcraft.planet.terrain.elevations import NO_ELEVATIONS
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.storage.entity_records import restore_entities
from planetcraft.storage.real_planets import elevation_records, read_elevations
from planetcraft.storage.records import (
    LoadedRecords,
    SavedBody,
    SavedCommunity,
    SavedPlayer,
    SavedState,
    SavedTimers,
    SavedUpdates,
    encoded,
    read_record,
    update_records,
)


def records_of(game: Game, entities: dict[str, bytes]) -> dict[str, bytes | Callable[[], bytes]]:
    ceilings = {name: body.chunks.ceiling for name, body in game.bodies.items()}
    state = SavedState(
        game.ticks,
        game.hour,
        ceilings,
        game.next_player_id,
        game.entities.next_id,
        game.beacons,
        game.start,
    )
    records: dict[str, bytes | Callable[[], bytes]] = {
        "state": encoded(state),
        **entities,
    }
    for player in (*game.absent.values(), *game.players.values()):
        if player.name:
            records[f"players/{player.id}"] = encoded(_saved_player(player))
    if (members := game.members).world_id or game.areas:
        listed = list(members.by_name.values())
        records["community"] = encoded(
            SavedCommunity(members.world_id, members.invites, listed, game.areas)
        )
    records |= {f"log/{number:08}": it for number, it in game.edit_log.records().items()}
    for name, body in game.bodies.items():
        records |= terrain_records(body)
        records |= update_records(name, SavedUpdates(*body.updates.pending()))
        if due := body.timers.due:
            records[f"{name}/timers"] = msgspec.json.encode(
                SavedTimers([it[::-1] for it in due.items()])
            )
    return records


def terrain_records(body: Body) -> dict[str, Callable[[], bytes]]:
    """All that its untouched land depends on."""
    terrain = body.chunks.terrain
    has_elevations = terrain.elevations.size > 0
    saved = SavedBody(body.lattice.size, terrain.seed, terrain.recipe, has_elevations, body.gravity)
    records = elevation_records(body.name, terrain.elevations)
    return {f"{body.name}/terrain": partial(encoded, saved), **records}


def read_game(file: LoadedRecords, registry: Registry, palette: list[str]) -> Game:
    """Whatever the registry lacks becomes a placeholder."""
    paths = [name.split("/") for name in file.records]
    names = dict.fromkeys([PLANET, *(path[0] for path in paths if path[1:] == ["terrain"])])
    bodies = {name: read_record(file, f"{name}/terrain", SavedBody) for name in names}
    players = [read_record(file, "/".join(it), SavedPlayer) for it in paths if it[0] == "players"]
    used = set(palette).union(
        *(it.hotbar for it in players), *(it.recipe.block_names() for it in bodies.values())
    )
    registry = registry.with_placeholders(used)
    stored = [read_body(file, registry, name, saved) for name, saved in bodies.items()]
    game = Game(registry, with_moon(registry, stored))
    state = read_record(file, "state", SavedState)
    game.ticks, game.hour, game.entities.next_id = state.ticks, state.hour, state.next_entity
    game.next_player_id = max([state.next_player, *(player.id + 1 for player in players)])
    game.beacons = [it for it in state.beacons if _exists(game, it)]
    game.start = state.start
    game.absent = {saved.name: _player(game, saved) for saved in players}
    for body in game.bodies.values():
        # A moon that is new to this world has nothing built on it, unless the state was lost too.
        unknown = 0 if state.ceilings and body not in stored else LAYERS
        body.chunks.ceiling = max(body.chunks.ceiling, state.ceilings.get(body.name, unknown))
    for path in paths:
        match path:
            case [name, "updates", _]:
                _resume(file, game.body(name), read_record(file, "/".join(path), SavedUpdates))
            case [name, "entities", key] if key.isdecimal():
                restore_entities(file, game, game.body(name), int(key))
            case ["community"]:
                community, members = read_record(file, "community", SavedCommunity), game.members
                members.world_id, members.invites = community.world_id, community.invites
                members.by_name = {folded(it.name): it for it in community.members}
                game.areas = community.areas
            case ["log", number] if number.isdecimal():
                game.edit_log.sealed[int(number)] = file.record("/".join(path))
            case [name, "timers"]:
                for tick, cell in read_record(file, "/".join(path), SavedTimers).due:
                    if _exists(game, Place(name, cell)):
                        game.body(name).timers.set(Cell(*cell), tick)
    return game


def read_body(file: LoadedRecords, registry: Registry, name: str, saved: SavedBody) -> Body:
    elevations = read_elevations(file, name) if saved.has_elevations else NO_ELEVATIONS
    terrain = Terrain(lattice_of(saved.size), saved.recipe, registry.blocks, saved.seed, elevations)
    return Body(name, terrain, saved.gravity)


def _saved_player(player: Player) -> SavedPlayer:
    hotbar = tuple(player.body.chunks.blocks.state_names[state] for state in player.hotbar)
    return SavedPlayer(
        player.id,
        player.name,
        player.pose,
        player.home,
        player.waypoints,
        hotbar,
        player.slot,
        player.mode,
        player.slots if any(player.slots) else [],
        player.vitals,
        player.bed,
        player.graves,
        sorted(player.goals_met),
        player.ride,
    )


def _player(game: Game, saved: SavedPlayer) -> Player:
    for pose in filter(None, (saved.home, *saved.waypoints.values())):
        game.body(pose.body)
    if saved.ride:
        game.body(saved.ride.goal)
    player = Player(
        id=saved.id,
        name=saved.name,
        body=game.body(saved.pose.body),
        hotbar=list(map(game.registry.blocks.id_of, saved.hotbar)),
        slot=saved.slot,
        home=saved.home,
        waypoints=saved.waypoints,
        mode=saved.mode,
        slots=saved.slots + [None] * (OWN_SLOTS - len(saved.slots)),
        vitals=saved.vitals,
        bed=saved.bed if saved.bed and _exists(game, saved.bed) else None,
        graves=[it for it in saved.graves if _exists(game, it)],
        goals_met=set(saved.goals_met),
        ride=saved.ride,
    )
    player.place(player.body, saved.pose)
    return player


def _exists(game: Game, place: Place) -> bool:
    return place.body in game.bodies and has_cell(game.body(place.body).lattice, Cell(*place.cell))


def _resume(file: LoadedRecords, body: Body, saved: SavedUpdates) -> None:
    disturbed = [Cell(*cell) for cell in saved.disturbed]
    due = [(delay, Cell(*cell)) for delay, cell in saved.due]
    if not all(has_cell(body.lattice, cell) for cell in disturbed + [it[1] for it in due]):
        raise file.database.damaged("it has liquid flowing outside the world")
    body.updates.resume(disturbed, due)
