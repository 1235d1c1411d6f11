"""The constants that the rules share with whoever shows the game. Lengths are in layers."""

from typing import Literal, get_args

TICK = 1 / 60
DAY_SECONDS = 20 * 60.0
STARTING_HOUR = 9.0
PLANET = "planet"
"""The name of every world's first body, even a flat one."""
MOON = "moon"
BODIES = PLANET, MOON
GRAVITY = 32.0
MOON_GRAVITY = GRAVITY / 6
EYE_HEIGHT = 1.62
HOTBAR_SLOTS = 9
OPERATOR = 0
"""The id that a script, or the program that hosts a world, sends commands under."""
LOCAL_PLAYER = "Player"
"""The name of whoever plays a world on their own machine."""
Mode = Literal["creative", "survival"]
MODES: tuple[Mode, ...] = get_args(Mode)
Difficulty = Literal["peaceful", "easy", "normal", "hard"]
DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
Role = Literal["owner", "builder", "visitor"]
ROLES: tuple[Role, ...] = get_args(Role)
SEATS = 4
"""In a rocket."""
