"""Moves the monsters, shots and drops of each body, and carries out what the monsters do."""

from functools import cached_property
from typing import Any

import numpy as np

from planetcraft.content.arrays import Bytes
from planetcraft.game.body import Body
from planetcraft.game.constants import OPERATOR, TICK
from planetcraft.game.entities.hunting import LUNGING, Hunt, move_monsters
from planetcraft.game.entities.kinds import HUNT, SHOOT
from planetcraft.game.entities.paths import PathFinder, passage_of
from planetcraft.game.entities.tumbling import move_objects
from planetcraft.game.events import SurvivalAction, SurvivalEvent
from planetcraft.game.game import Game
from planetcraft.game.pose import Pose
from planetcraft.game.survival.combat import be_struck
from planetcraft.game.survival.night import sun_over
from planetcraft.physics.collision import collision_grid
from planetcraft.planet.lattice import position_from_ground

_TICKS_A_PLAN = 20


class MonsterSystem:
    def __init__(self, game: Game) -> None:
        self._game, self._store = game, game.entities

    @cached_property
    def _passage(self) -> Bytes:
        return passage_of(self._game.registry.blocks)

    @cached_property
    def _paths(self) -> PathFinder:
        return PathFinder(self._passage)

    def tick(self) -> None:
        """After the animals', which has loaded the chunks round every entity."""
        game, store = self._game, self._store
        gaits = store.traits["gait"][store.rows["kind"]]
        if not (is_ours := gaits >= HUNT).any():
            return
        if game.difficulty == "peaceful":
            store.rows["leaves"] |= store.having("is_monster")
        for player in game.survivors:
            # Each in a tick of their own, so that a crowd makes no spike.
            if (game.ticks + player.id) % _TICKS_A_PLAN == 0 and (
                store.rows["prey"] == player.id
            ).any():
                self._paths.plan(
                    player.body.chunks, player.cell, player.id, store.rows, store.traits
                )
        bodies = np.unique(store.rows["body"][is_ours]).tolist()
        reports = sum(self._move(it, game.body(store.bodies[it])) for it in bodies)
        if reports:
            rows = store.rows
            for row in rows[rows["warns"] | rows["strikes"] | rows["hits"]]:
                self._carry_out(row)
        if (gaits == SHOOT).any():
            store.remove(store.having("gait", SHOOT) & store.rows["leaves"])

    def _move(self, index: int, body: Body) -> int:
        game, chunks = self._game, body.chunks
        prey = [it for it in game.survivors if it.body is body and not (it.vitals.safe or it.ride)]
        places = [(*it.collider.ground, it.collider.layer, it.id) for it in prey]
        hunt = Hunt(
            collision_grid(chunks),
            index,
            body.gravity,
            sun_over(game, body),
            np.array(places, np.float64).reshape(-1, 5),
            chunks.store.columns.light,
            self._passage,
            self._store.traits,
        )
        move_objects(hunt, chunks.blocks.table.liquid, self._store.rows)
        return move_monsters(hunt, self._store.rows)

    def _carry_out(self, row: Any) -> None:
        game, store = self._game, self._store
        body, collider = game.body(store.bodies[row["body"]]), store.collider_of(row)
        attack = store.type_of(row).attack
        assert attack
        if row["hits"] and (player := game.players.get(int(row["prey"]))):
            be_struck(game, player, row, attack)
        if row["warns"] or row["strikes"]:
            action: SurvivalAction = "warn" if row["warns"] else "strike"
            at = position_from_ground(body.lattice, *collider[:2])
            game.events.emit(
                SurvivalEvent(action, OPERATOR, body.name, at, store.kinds[row["kind"]])
            )
        if row["strikes"] and attack.shoots:
            shot = store.add_group(attack.shoots, body, [Pose(*collider[:3])])
            lasts = store.traits["attack_lasts"][shot["kind"][0]]
            shot["mood"], shot["ticks_left"], shot["size"] = LUNGING, int(lasts / TICK), 1.0
            shot["aim"], shot["rise"] = row["aim"], row["aim"][3]
