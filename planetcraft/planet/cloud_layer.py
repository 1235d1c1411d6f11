"""How high the clouds lie. Rain falls from there, and the renderer draws them there."""

from typing import NamedTuple

from planetcraft.planet.lattice import Lattice, is_round

# A small planet has its clouds at a share of its radius. On a larger one they climb slowly from the
# height that clears every peak and building, to about that of real ones at Earth's size.
_LOWEST, _SHARE_OF_RADIUS, _CLEAR_OF_LAND, _GROWTH = 15.0, 0.115, 250.0, 0.19
_FLAT_BASE = 220.0
_USUAL_BASE = 41.0


class CloudLayer(NamedTuple):
    """In metres. Heights are above the sea."""

    base: float
    top: float
    puff: float  # from one cloud to the next


def cloud_layer(lattice: Lattice) -> CloudLayer:
    base = max(_SHARE_OF_RADIUS * lattice.radius, _LOWEST) if is_round(lattice) else _FLAT_BASE
    base = min(base, _CLEAR_OF_LAND * (base / _CLEAR_OF_LAND) ** _GROWTH)
    # High clouds are smaller for their height, so the sky holds more of them.
    puff = base * (1.0 + 0.6 * min(_USUAL_BASE / base, 1.0))
    return CloudLayer(base, base + 0.1875 * puff, puff)
