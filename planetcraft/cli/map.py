"""`planetcraft map`: the whole planet, or the land around a flat world's player, as a picture."""

import sys
import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from PIL import Image

from planetcraft.cli.world_flags import world_to_look_at
from planetcraft.content.builtin import builtin_registry
from planetcraft.files import check_picture_path, write_picture
from planetcraft.game.constants import LOCAL_PLAYER, PLANET
from planetcraft.planet.lattice import SEA_LEVEL, is_round
from planetcraft.planet.projection import Projection, whole_planet
from planetcraft.scene.map_painter import MapPainter
from planetcraft.scene.overview import SurfaceDiffs
from planetcraft.storage.saves import Save

_SECONDS_BETWEEN_REPORTS = 3.0


def write_map(flags: Namespace) -> None:
    check_picture_path(flags.out)
    with closing(Save.of(world_to_look_at(flags), builtin_registry(), read_only=True)) as save:
        body, size = save.game.body(flags.body or PLANET), (flags.width, flags.width // 2)
        chunks, lattice, player = body.chunks, body.lattice, save.game.absent.get(LOCAL_PLAYER)
        around = Projection(
            lattice, size, 1.0, player.pose.ground if player else (0.0, 0.0, SEA_LEVEL)
        )
        projection = whole_planet(lattice, size) if is_round(lattice) else around
        painter = MapPainter(
            chunks.terrain, save.game.registry.textures, SurfaceDiffs(chunks), projection
        )
        picture, pieces, reported = (
            Image.new("RGB", size),
            list(painter.pieces()),
            time.monotonic(),
        )
        workers = ThreadPoolExecutor(2)
        try:
            for done, part in enumerate(workers.map(painter.paint, pieces)):
                picture.paste(part, pieces[done][:2])
                if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    print(f"Mapping: {(done + 1) / len(pieces):.0%}", file=sys.stderr, flush=True)
                    reported = time.monotonic()
        finally:
            workers.shutdown(cancel_futures=True)
    write_picture(flags.out, picture)
