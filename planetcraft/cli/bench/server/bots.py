"""Players that walk and build. They keep no replica, or the machine could not run a crowd."""

import math
import random
import time
from collections.abc import Callable, Sequence

from planetcraft.content.builtin import builtin_registry
from planetcraft.game import commands as c
from planetcraft.game.constants import TICK
from planetcraft.game.controls import Controls
from planetcraft.net import protocol as p
from planetcraft.net.client.connection import Connection
from planetcraft.net.invite import Invite
from planetcraft.planet.orientation import turned_toward
from planetcraft.planet.vectors import Vector, cross, unit

_ROUND = p.TICKS_AN_UPDATE * TICK
_TLS_BYTES = 22  # a record
_ROUNDS_AN_EDIT, _PITCH = 40, -0.9


class Bot:
    def __init__(self, invite: Invite, number: int, place: Vector | None, turn: float) -> None:
        """It goes to that place, and there turns so many radians a second."""
        self._connection = Connection(invite, f"bot {number}", p.content_digest(builtin_registry()))
        self._connection.dial(persists=False)
        self._turn, self._pick, self._updates = turn, random.Random(number), 0
        self._inputs: list[p.Input] = [c.SetControls(Controls(forward=1, jump=True))]
        self._inputs += [c.Travel(place), c.SetFlying(False)] if place else []

    @property
    def is_in(self) -> bool:
        return self._updates > 0

    @property
    def bytes_heard(self) -> int:
        return self._connection.admissions[0].link.bytes_heard + _TLS_BYTES * self._updates

    def close(self) -> None:
        self._connection.close()

    def play(self) -> None:
        """One update's worth."""
        if failure := self._connection.failure:
            raise failure
        if not self._connection.admissions:
            return
        link, motion = self._connection.admissions[0].link, None
        while data := link.take():
            update: p.Update = p.decode(data, p.Update)
            self._updates, motion = self._updates + 1, update.own.motion if update.own else motion
        inputs, self._inputs = self._inputs, []
        if motion:
            ahead, right = motion.pose.forward, cross(motion.pose.forward, unit(motion.pose.ground))
            forward = turned_toward(ahead, right, 4 * _ROUND * self._turn)
            inputs.append(c.Look(forward, _PITCH, 0.0, motion.pose.body, motion.teleports))
        if self._pick.randrange(_ROUNDS_AN_EDIT) == 0:
            inputs.append(c.Use() if self._pick.randrange(3) else c.Attack())
        self._connection.send(
            link, p.Inputs(self._updates, 128, inputs + [None] * p.TICKS_AN_UPDATE)
        )


def play(bots: Sequence[Bot], seconds: float, until: Callable[[], bool] = lambda: False) -> None:
    """They take turns, since players' clocks are not in step."""
    started, turns = time.perf_counter(), p.TICKS_AN_UPDATE
    for tick in range(turns * math.ceil(seconds / _ROUND)):
        for bot in bots[tick % turns :: turns]:
            bot.play()
        if until() and tick % turns == turns - 1:
            return
        time.sleep(max(started + (tick + 1) * TICK - time.perf_counter(), 0))
