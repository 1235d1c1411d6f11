"""What each quality setting spends."""

from typing import NamedTuple


class Quality(NamedTuple):
    polished: bool  # HDR, bloom, anti-aliasing and blended mipmaps
    shadow_texels: int  # 0 for no shadows
    shadow_reach: float  # in layers
    backdrop_shrink: int  # air and clouds are drawn up to this many times smaller
    cloud_steps: int
    cloud_texels: int
    # Of the map when it is seen from far above. Both are powers of two or neither is, or a driver
    # might compile the shaders again.
    cloud_sheet_texels: int
    far_detail: float  # far land gets twice as coarse at this many times its tile's width
    far_texels: int
    reflections: bool = False  # of the land, in water


QUALITY = {
    "low": Quality(False, 0, 0.0, 5, 7, 512, 1024, 3.0, 32),
    "medium": Quality(True, 1536, 64.0, 4, 10, 512, 1024, 4.0, 64),
    "high": Quality(True, 2560, 96.0, 3, 12, 960, 1280, 5.0, 64, reflections=True),
}
