"""Between a clipboard and its message."""

import math
import zlib

import numpy as np

from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import KEEP
from planetcraft.errors import PlanetcraftError, ProtocolError
from planetcraft.game.state import Clipboard
from planetcraft.limits import LONGEST_NAME, MOST_SHARED_CELLS
from planetcraft.names import plain_text
from planetcraft.net.protocol import LinkData, Model
from planetcraft.world.volume import Volume


def model_of(clipboard: Clipboard) -> Model:
    states, data = clipboard.volume
    if states.size > MOST_SHARED_CELLS:
        raise PlanetcraftError(
            f"in another's world a model has at most {MOST_SHARED_CELLS:,} cells"
        )
    packed = zlib.compress(states.astype("<u2").tobytes(), 1)
    held = [(*at, it) for at, it in data.items()]
    return Model(clipboard.name[-LONGEST_NAME:], clipboard.volume.extent, packed, held)


def clipboard_of(blocks: Blocks, model: Model) -> Clipboard:
    if (cells := math.prod(model.extent)) > MOST_SHARED_CELLS:
        raise ProtocolError(f"a model had more than {MOST_SHARED_CELLS:,} cells")
    if len(stored := LinkData().inflate(model.states, "a model", 2 * cells)) != 2 * cells:
        raise ProtocolError("a model was cut short")
    states = np.frombuffer(stored, "<u2").astype(np.uint16).reshape(model.extent)
    data = {(i, j, up): it for i, j, up, it in model.data}
    is_inside = all(part < side for at in data for part, side in zip(at, model.extent, strict=True))
    if not is_inside or ((states >= len(blocks.names)) & (states != KEEP)).any():
        raise ProtocolError("a model had blocks that make no sense")
    volume = Volume(states, data)
    return Clipboard(volume, plain_text(model.name), {}, volume.filled_layers().stop)
