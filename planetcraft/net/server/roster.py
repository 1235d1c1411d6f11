"""What every client is told alike, worked out once for all of them."""

from planetcraft.game.game import Game
from planetcraft.net.players import appearance_of, sighting_of
from planetcraft.net.protocol import Appearance, Shared, Sighting

_TICKS_A_LOOK = 6
_MOST_LANDMARKS = 1024


class Roster:
    def __init__(self, game: Game) -> None:
        self._game, self.shared = game, self._shared_of(game)
        self.appearances: dict[int, Appearance] = {}
        self.revision = 0
        """It goes up with each change to those."""
        self._sightings: dict[int, tuple[int, Sighting]] = {}

    def refresh(self) -> None:
        game, appearances = self._game, self.appearances
        for number in appearances.keys() - game.players.keys():
            del appearances[number]
            self._sightings.pop(number, None)
            self.revision += 1
        for number, player in game.players.items():
            is_due = (game.ticks + number) % _TICKS_A_LOOK == 0 or number not in appearances
            if is_due and (now := appearance_of(player)) != appearances.get(number):
                appearances[number], self.revision = now, self.revision + 1
        if game.ticks % _TICKS_A_LOOK == 0 and (shared := self._shared_of(game)) != self.shared:
            self.shared = shared

    def sighting(self, number: int, ticks_old: int = 0) -> Sighting:
        tick, found = self._game.ticks, self._sightings.get(number)
        if not found or found[0] < tick - ticks_old:
            found = self._sightings[number] = tick, sighting_of(self._game.players[number])
        return found[1]

    @staticmethod
    def _shared_of(game: Game) -> Shared:
        ceilings = [it.chunks.ceiling for it in game.bodies.values()]
        beacons, rockets = game.beacons[:_MOST_LANDMARKS], game.rockets()[:_MOST_LANDMARKS]
        return Shared(game.difficulty, game.day_seconds, ceilings, beacons, [*rockets])
