from pathlib import Path

from PIL import Image

from scripts.tiles import (
    animals,
    built,
    caves,
    dyed,
    furniture,
    gear,
    ground,
    items,
    masonry,
    metal,
    monsters,
    plants,
    wood,
)
from scripts.tiles.canvas import Canvas

FOLDER = Path(__file__).parents[2] / "assets" / "tiles"


def painted_tiles() -> dict[str, Image.Image]:
    tiles = {}
    blocks = ground, wood, built, masonry, metal, dyed, furniture, plants, caves
    for group in (*blocks, animals, monsters, gear, items):
        for name, paint in group.TILES.items():
            canvas = Canvas(name)
            paint(canvas)
            tiles[name] = canvas.image()
    return tiles


if __name__ == "__main__":
    for name, tile in painted_tiles().items():
        tile.save(FOLDER / f"{name}.png", optimize=True)
