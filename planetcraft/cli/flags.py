"""The command line's flags. A mistake becomes one line that names the flag."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Container, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from planetcraft.cli.bench import BENCH_SCENES
from planetcraft.content.builtin import ASSETS
from planetcraft.content.recipe import recipe_names
from planetcraft.errors import PlanetcraftError
from planetcraft.game.constants import BODIES, MODES
from planetcraft.limits import DEFAULT_SIZE, FLAT_REACH, PICTURE_SIDES, SEEDS, SIZES
from planetcraft.net.invite import USUAL_PORT
from planetcraft.settings import QUALITIES, STYLES, VIEW_DISTANCES, VIEWS, RenderSettings

_MAP_WIDTHS = range(2, 16001)
_NEGATIVE = re.compile(r"-[\d.]")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise PlanetcraftError(f"{message} (see {self.prog} --help)")


def parse(words: Sequence[str]) -> Namespace:
    """The result's `command` is "play", or the first word if that names another."""
    # argparse would take the -25,134 of `--at -25,134` for a flag.
    joined: list[str] = []
    for word in words:
        if _NEGATIVE.match(word) and joined and re.fullmatch(r"--[\w-]+", joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    command = joined.pop(0) if joined and joined[0] in _PARSERS else "play"
    parser = _PARSERS[command]()
    flags = parser.parse_args(joined, Namespace(command=command))
    if getattr(flags, "size", None) and flags.flat:
        parser.error("--size is for a planet, and a --flat world has none")
    if getattr(flags, "heightmap", None) and flags.flat:
        parser.error("--heightmap makes a planet, so it cannot go with --flat")
    for name in ("ocean", "left_longitude"):
        if getattr(flags, name, None) is not None and not (
            flags.heightmap or flags.world or getattr(flags, "named_world", None)
        ):
            parser.error(f"--{name.replace('_', '-')} needs --heightmap")
    if command == "serve" and flags.named_world and flags.world:
        parser.error("name the world once, with or without --world")
    if command == "shot" and flags.at and not (flags.flat or flags.world) and abs(flags.at[0]) > 90:
        parser.error(f"argument --at: the latitude must be from -90 to 90, not {flags.at[0]:g}")
    return flags


def _play_parser() -> _Parser:
    parser = _Parser(
        prog="planetcraft",
        description="Play in a voxel sandbox on a round planet. It resumes the last one.",
        epilog="Other commands, each with a --help: `planetcraft join` plays in a friend's "
        "world, `planetcraft serve` runs one for friends, `planetcraft shot` takes a picture, "
        "`planetcraft map` draws a map, `planetcraft worlds` lists the saved worlds, and "
        "`planetcraft bench` measures the speed.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--version", action="version", version=f"planetcraft {version('planetcraft')}"
    )
    parser.add_argument("--fullscreen", action="store_true", help="start on the whole screen")
    _add_world(parser, "random")
    _add_look(parser, "suited to the graphics device")
    return parser


def _join_parser() -> _Parser:
    parser = _Parser(
        prog="planetcraft join", description="Play in a friend's world.", allow_abbrev=False
    )
    parser.add_argument("invite", metavar="INVITE", help="planetcraft://HOST:PORT/SECRET")
    parser.add_argument("--name", help="what others see you as (default: the last one)")
    parser.add_argument("--fullscreen", action="store_true", help="start on the whole screen")
    _add_look(parser, "suited to the graphics device")
    return parser


def _serve_parser() -> _Parser:
    parser = _Parser(
        prog="planetcraft serve",
        description="Run a world for others to join. It needs no display, and prints the invite. "
        "Type help in it for its console's commands.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("named_world", nargs="?", metavar="WORLD", help="as --world (default: Server)")
    add("--bind", default="0.0.0.0", metavar="ADDRESS", help="to listen on (default: all of IPv4)")
    add(
        "--port",
        type=_whole(range(2**16), "from 0 to 65535"),
        default=USUAL_PORT,
        metavar="N",
        help=f"of TCP; 0 picks one (default: {USUAL_PORT})",
    )
    _add_world(parser, "random")
    return parser


def _shot_parser() -> _Parser:
    parser = _Parser(
        prog="planetcraft shot",
        description="Take a picture. It needs no display. By default it shows the player's view.",
        allow_abbrev=False,
    )
    parser.add_argument("out", type=Path, metavar="OUT.png", help="the file to write")
    _add_world(parser, "0")
    _add_body(parser)
    _add_look(parser, "high")
    add = parser.add_argument_group("camera").add_argument
    add("--at", type=_place, metavar="A,B", help="latitude and longitude, or x and y if flat")
    add("--altitude", type=_real(-256, 10**9), metavar="M", help="metres over the ground or water")
    add("--heading", type=_real(-360, 360), metavar="DEG", help="0 is north and 90 is east")
    add("--pitch", type=_real(-90, 90), metavar="DEG", help="-90 is straight down")
    add("--hour", type=_real(0, 24), metavar="H", help="solar time at the camera (default: 9)")
    return parser


def _map_parser() -> _Parser:
    parser = _Parser(
        prog="planetcraft map",
        description="Draw the whole planet, north up, or a flat world's land around its player.",
        allow_abbrev=False,
    )
    parser.add_argument("out", type=Path, metavar="OUT.png", help="the file to write")
    widths = f"from {_MAP_WIDTHS[0]} to {_MAP_WIDTHS[-1]}"
    parser.add_argument(
        "--width",
        type=_whole(_MAP_WIDTHS, widths),
        default=2048,
        metavar="PX",
        help=f"{widths}; the height is half of it (default: 2048)",
    )
    _add_world(parser, "0")
    _add_body(parser)
    return parser


def _add_body(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--body", type=str.lower, choices=BODIES, help="which of the world's two to show"
    )


def _worlds_parser() -> _Parser:
    return _Parser(prog="planetcraft worlds", description="List the saved worlds.")


def _bench_parser() -> _Parser:
    parser = _Parser(
        prog="planetcraft bench",
        description="Measure the game's speed in fixed scenes. It leaves your worlds alone.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--scene", type=str.lower, choices=BENCH_SCENES, help="(default: the quick ones)")
    add("--quality", type=str.lower, choices=QUALITIES, help="(default: suited to the device)")
    add("--seconds", type=_real(0, 3600), default=8, metavar="S", help="to time each (default: 8)")
    add("--pictures", type=Path, metavar="FOLDER", help="save a picture of each scene there")
    add("--json", action="store_true", help="print one JSON object instead of a table")
    _add_window(parser)
    return parser


_PARSERS = {
    "play": _play_parser,
    "join": _join_parser,
    "serve": _serve_parser,
    "shot": _shot_parser,
    "map": _map_parser,
    "worlds": _worlds_parser,
    "bench": _bench_parser,
}


def _add_world(parser: ArgumentParser, seed: str) -> None:
    sizes = f"a power of two from {SIZES[0]} to {SIZES[-1]}"
    add = parser.add_argument_group("world").add_argument
    add("--world", metavar="NAME_OR_PATH", help="a saved world; playing makes it if it is new")
    add("--flat", action="store_true", help="an endless flat world instead of a planet")
    add(
        "--mode",
        type=str.lower,
        choices=MODES,
        help="build freely, or start with empty hands and stay alive (default: creative)",
    )
    add(
        "--seed",
        type=_whole(SEEDS, "a 64-bit whole number"),
        metavar="N",
        help=f"(default: {seed})",
    )
    add(
        "--size",
        type=_whole(SIZES, sizes),
        metavar="N",
        help=f"blocks along a quarter of the equator: {sizes} (default: {DEFAULT_SIZE})",
    )
    add(
        "--terrain",
        type=str.lower,
        choices=recipe_names(ASSETS),
        help="level is a bare plain, barren is dust and rock, and moon has craters and no air",
    )
    add(
        "--heightmap",
        type=Path,
        metavar="IMAGE",
        help="take the land from a 2:1 map of heights, north up: PNG, JPEG or TIFF",
    )
    add(
        "--ocean",
        type=_real(0, 1),
        metavar="SHARE",
        help="how much of that planet is sea, from 0 to 1 (default: judged from the image)",
    )
    add(
        "--left-longitude",
        type=_real(-360, 360),
        metavar="DEG",
        help="of that map's left edge; 0 if it runs to 360 (default: -180, or a GeoTIFF's own)",
    )


def _add_window(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--window", type=_size, default=(1280, 720), metavar="WxH", help="(default: 1280x720)"
    )


def _add_look(parser: ArgumentParser, quality: str) -> None:
    _add_window(parser)
    distances = f"from {VIEW_DISTANCES[0]} to {VIEW_DISTANCES[-1]}"
    add = parser.add_argument_group("look, which wins over settings.toml").add_argument
    add("--quality", type=str.lower, choices=QUALITIES, help=f"(default: {quality})")
    add("--style", type=str.lower, choices=STYLES, help="ink is a wash painting")
    add(
        "--view",
        type=str.lower,
        choices=VIEWS,
        default=RenderSettings.view,
        help="a part of the G-buffer",
    )
    add(
        "--view-distance",
        type=_whole(VIEW_DISTANCES, distances),
        metavar="BLOCKS",
        help=f"how far full detail reaches, {distances} (default: {RenderSettings.view_distance})",
    )


def _whole(allowed: Container[int], described: str) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (re.fullmatch(r"\s*[-+]?\d{1,30}\s*", text) and int(text) in allowed):
            raise ArgumentTypeError(f"must be {described}, not {text!r}")
        return int(text)

    return convert


def _real(low: int, high: int) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not low <= number <= high:
            raise ArgumentTypeError(f"must be a number from {low:,} to {high:,}, not {text!r}")
        return number

    return convert


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)  # noqa: RUF001
    if not (match and all(int(side) in PICTURE_SIDES for side in match.groups())):
        raise ArgumentTypeError(
            f"must be like 1280x720, from 1 to {PICTURE_SIDES[-1]} a side, not {text!r}"
        )
    return int(match[1]), int(match[2])


def _place(text: str) -> tuple[float, float]:
    if text.count(",") != 1:
        raise ArgumentTypeError(
            f"must be two numbers with a comma between, like -25,134, not {text!r}"
        )
    a, b = map(_real(-FLAT_REACH // 2, FLAT_REACH // 2), text.split(","))
    return a, b
