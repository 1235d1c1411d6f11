"""`planetcraft bench`: fixed scenes through the real game, and the speed of its kernels."""

QUICK_SCENES = (
    *("grassland", "forest", "flat", "cave", "orbit", "night", "moonlit", "walk", "flight", "edit"),
    *("generate", "mesh"),
)
BENCH_SCENES = (*QUICK_SCENES, "players", "mobs", "server", "laps", "climb", "earth", "moon")
