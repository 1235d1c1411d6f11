"""The game's one palette: a ramp of five shades for each material, from shadow to highlight.

Shadows lean towards blue and highlights towards yellow, as the light in the game does.
"""

RAMPS = {
    "stone": ("#5b5e68", "#74767e", "#83858b", "#909296", "#a6a7a6"),
    "basalt": ("#17161d", "#2a2931", "#3d3c44", "#55545a", "#727074"),
    "dirt": ("#563a2b", "#6d4b33", "#7d583a", "#8c6643", "#a58059"),
    "grass": ("#417a36", "#528f3b", "#5d9c3f", "#69a844", "#86bd54"),
    "leaf": ("#1f4c2c", "#2c6331", "#3b7a35", "#4f923b", "#70ad48"),
    "sand": ("#b59e70", "#cdb885", "#dac793", "#e3d3a1", "#efe3b8"),
    "clay": ("#7b8193", "#8d94a4", "#989fae", "#a3aab7", "#b7bcc5"),
    "snow": ("#c3d0e6", "#dbe5f2", "#e9f0f8", "#f3f7fb", "#ffffff"),
    "ice": ("#6f9fd8", "#8ab6e6", "#a0c8ef", "#bcdcf6", "#e6f5fd"),
    "water": ("#1c4f8f", "#2461a5", "#2c70b4", "#3b84c4", "#69aad9"),
    "fire": ("#8f1d0b", "#cf3f0c", "#f2701a", "#fca62f", "#ffe27a"),
    "bark": ("#35251d", "#4b3424", "#5f442b", "#745535", "#8b6a43"),
    "oak": ("#6e4f2e", "#98713f", "#ad854c", "#bb9558", "#cfad70"),
    "brick": ("#6b3029", "#8d4032", "#a14e3a", "#b15f45", "#c67c5c"),
    "mortar": ("#857c76", "#9d948a", "#b0a79b", "#c1b9ac", "#d5cec0"),
    "obsidian": ("#0d0a17", "#181228", "#261b3d", "#3c2a5c", "#6a4d96"),
    "glow": ("#c98a38", "#f0b850", "#ffd775", "#ffeba6", "#fffbe0"),
}
