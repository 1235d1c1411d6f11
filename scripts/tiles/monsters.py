"""The skins of monsters, and the plain colours that glow on them."""

from functools import partial

import numpy as np

from scripts.tiles.canvas import RIM, Canvas, Painters, X, Y


def glow(canvas: Canvas, ramp: str, shade: int) -> None:
    canvas.paint(ramp, shade + (RIM > 3))


def prowler_fur(canvas: Canvas) -> None:
    canvas.paint("slate", 1 + canvas.blotches((0.35, 0.45, 0.2), wide=2, tall=9))
    canvas.scatter("slate", 7, ["4", "3", "0"], ["0", "0"])


def prowler_bone(canvas: Canvas) -> None:
    canvas.paint("birch", 3 - (Y > 11) + canvas.blotches((0.6, 0.4)))
    canvas.scatter("birch", 3, ["1.", ".1", ".1"])


def prowler_mask(canvas: Canvas) -> None:
    prowler_bone(canvas)
    aside = np.abs(X - 7.5)
    canvas.paint("obsidian", 1, (aside > 1) & (aside < 7) & (5 - aside / 2 < Y) & (Y < 9))


def gloomwing_wing(canvas: Canvas) -> None:
    """The same either way up, so that it suits both sides."""
    across, down = X - 7.5, Y - 7.5
    apart = np.hypot(across, down) + 0.5 * np.cos(8 * np.arctan2(down, across))
    rings = np.array([0, 0, 0, 0, 3, 1, 1, 2, 4, 4, 4, 4])[apart.astype(int)]
    canvas.paint("violet", rings, apart < 8.6)


def gloomwing_fur(canvas: Canvas) -> None:
    canvas.paint("obsidian", 3 + ((Y + X % 2) % 5 < 2))


def skitter_shell(canvas: Canvas) -> None:
    canvas.paint("mangrove", np.array([4, 3, 3, 2, 0])[(Y + (np.abs(X - 7.5) > 4)) % 5])
    canvas.scatter("copper", 5, ["3"])


def skitter_leg(canvas: Canvas) -> None:
    canvas.paint("copper", 2 - (X % 8 < 2) - (Y > 11))


def cinder_crust(canvas: Canvas) -> None:
    canvas.paint("fire", 2, canvas.pieces("basalt", canvas.cells(5), (1, 2, 2)))


def cinder_fire(canvas: Canvas) -> None:
    canvas.paint("fire", 3 - Y // 6 + canvas.blotches((0.6, 0.4), wide=3, tall=7))


def rumbler_rock(canvas: Canvas) -> None:
    canvas.pieces("mare", canvas.cells(6), (2, 3, 3))
    canvas.scatter("moon rock", 3, [".00.", "0..2", ".22."])


def heart(canvas: Canvas) -> None:
    picture = """..333....222.. .34433..22221. 34443322222221 34433222222221 33332222222221
        33222222222211 .222222222211. ..2222222211.. ...22222211... ....222211.... .....2211.....
        ......11......"""
    canvas.draw(picture, ["scarlet"], 1, 2)


TILES: Painters = {
    paint.__name__: paint
    for paint in (
        *(prowler_fur, prowler_bone, prowler_mask, gloomwing_wing, gloomwing_fur),
        *(skitter_shell, skitter_leg, cinder_crust, cinder_fire, rumbler_rock, heart),
    )
} | {
    f"glow_{name}": partial(glow, ramp=ramp, shade=shade)
    for name, ramp, shade in (
        ("green", "emerald", 3),
        ("pink", "blossom", 2),
        ("amber", "fire", 3),
        ("blue", "cobalt", 3),
    )
}
