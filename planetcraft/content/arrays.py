"""Short names for the array types that tables and kernels use."""

import numpy as np
from numpy.typing import NDArray

States = NDArray[np.uint16]
"""Ids of block states."""
Light = NDArray[np.uint8]
"""Sky light in the high four bits, and block light in the low."""
Pixels = NDArray[np.uint8]
"""Colours, with their channels last."""

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Words = NDArray[np.uint32]
Shorts = NDArray[np.int16]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Singles = NDArray[np.float32]
Floats = NDArray[np.float64]
