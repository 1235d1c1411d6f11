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
    "jungle grass": ("#23662f", "#2c7d35", "#348a38", "#3d963c", "#56ad48"),
    "moss": ("#2f5a30", "#437434", "#52853a", "#62963f", "#86b14e"),
    "moor grass": ("#5a7538", "#6d8a3e", "#7a9644", "#86a14b", "#a3b761"),
    "dry grass": ("#857f3a", "#9c9444", "#aba04b", "#b7ab54", "#cfc26e"),
    "birch leaf": ("#4a6b2a", "#628a32", "#7aa23c", "#95b84a", "#b9d066"),
    "pine leaf": ("#143530", "#1c4638", "#265a42", "#326d4b", "#4a865a"),
    "jungle leaf": ("#0f4426", "#165c2b", "#1e752f", "#2d9037", "#4db043"),
    "blossom": ("#b4567f", "#d9789f", "#ee9bb9", "#f8bbd0", "#ffe1ea"),
    "dune": ("#b8813f", "#d5a055", "#e2b064", "#eabd72", "#f5d493"),
    "granite": ("#6f4c48", "#8e6259", "#a07265", "#b08373", "#c9a290"),
    "marble": ("#a9a9b2", "#c9c8cb", "#dddbd8", "#e8e6e1", "#f6f4ee"),
    "birch": ("#a08c62", "#c4b07e", "#d6c491", "#e1d1a1", "#eee2bb"),
    "pine": ("#3f2b1e", "#5c4029", "#6c4c30", "#795737", "#8f6b45"),
    "cherry": ("#8c5654", "#bd817a", "#d1988d", "#dca79a", "#ebc1b2"),
    "cherry bark": ("#241519", "#382026", "#4a2b30", "#5d393b", "#744a49"),
    "teak": ("#643823", "#8f5534", "#a4663e", "#b37448", "#c78f5d"),
    "slate": ("#272f40", "#37435a", "#43516a", "#4f5e78", "#67778f"),
    "gold": ("#8a5a14", "#c48a1c", "#e8b52c", "#f8d64c", "#fff2a0"),
    "gem": ("#136b78", "#1c9aa6", "#38c6c9", "#7be6dd", "#d6fff6"),
    "violet": ("#4a2d6e", "#6b3f94", "#8b56b3", "#a975cc", "#cba3e3"),
    "scarlet": ("#6e1420", "#a31d24", "#d02f2a", "#ea5340", "#f98a6a"),
    "cobalt": ("#1d2f7d", "#2848ad", "#3a68d4", "#5c8fe8", "#9bc0f7"),
    "dark oak": ("#24170f", "#382415", "#442c19", "#50351e", "#634528"),
    "dark bark": ("#1d150f", "#2b2016", "#37291b", "#443322", "#56422c"),
    "acacia": ("#733620", "#9c4e2a", "#b05c31", "#be6a39", "#d1864f"),
    "ash bark": ("#3f3a38", "#57514b", "#665f57", "#746d63", "#8a8274"),
    "mangrove": ("#471c1f", "#652a2a", "#763431", "#843f38", "#9a5546"),
    "pale oak": ("#b0a29e", "#d3c7c1", "#e2d8d2", "#ece4de", "#f8f3ee"),
    "crimson": ("#3f1c30", "#5c2a43", "#6d334d", "#7d3d58", "#975270"),
    "warped": ("#173f44", "#215c5d", "#286e6b", "#31807a", "#4a9d90"),
    "bamboo": ("#8a7630", "#b39c42", "#c6b04e", "#d3be5c", "#e5d57d"),
    "sage": ("#4f5a50", "#6a7568", "#7c8878", "#8f9a89", "#a9b2a0"),
    "andesite": ("#63666b", "#7c7f81", "#8a8d8d", "#979998", "#adaeaa"),
    "crater": ("#505259", "#66686e", "#727479", "#7d7f82", "#939495"),
    "mare": ("#3c3e47", "#4e5059", "#585a62", "#62646b", "#77787d"),
    "moon rock": ("#6c6c74", "#8d8c91", "#a09fa2", "#b1b0b0", "#cbc9c5"),
    "moonstone": ("#4a5fb0", "#7796e0", "#a4c4f6", "#cfe5ff", "#f6fcff"),
    "diorite": ("#83848c", "#aeaeb2", "#c2c1c2", "#d0cfce", "#e6e4df"),
    "deepslate": ("#26272f", "#3a3b43", "#47484f", "#54555b", "#69696d"),
    "blackstone": ("#141118", "#231f27", "#2e2931", "#39343c", "#4d4750"),
    "tuff": ("#464a49", "#5d615c", "#6a6e67", "#777a71", "#8f9185"),
    "red sand": ("#8a451d", "#ab5a22", "#ba6728", "#c67430", "#d88e48"),
    "mud": ("#5f4636", "#80614a", "#8f6e53", "#9c7b5d", "#b1916f"),
    "prismarine": ("#35706c", "#4d9184", "#5ca493", "#6db4a1", "#92cfba"),
    "dark prismarine": ("#1a3834", "#284e45", "#315d50", "#3b6b5b", "#52856f"),
    "nether": ("#1a0d13", "#2c151b", "#391b21", "#462228", "#5c3035"),
    "red nether": ("#2f070c", "#4c0d11", "#5e1316", "#6f1b1b", "#8b2e28"),
    "end": ("#a9a878", "#cbcd96", "#dadca3", "#e4e6b0", "#f2f3c9"),
    "purpur": ("#744f7c", "#956b99", "#a67aa7", "#b289b3", "#c8a5c6"),
    "terracotta": ("#76432f", "#8e563c", "#985e42", "#a06648", "#b17a58"),
    "iron": ("#8b8f9b", "#b9bcc3", "#d0d2d6", "#dee0e1", "#f5f5f2"),
    "copper": ("#7e3f2c", "#a8573b", "#bf6a48", "#cf7c55", "#e8a077"),
    "exposed copper": ("#665043", "#8c6f5a", "#a07f67", "#ad8f75", "#c2ab8e"),
    "weathered copper": ("#41604c", "#5a8563", "#6a9770", "#7aa57c", "#9abd92"),
    "oxidized copper": ("#2c6b5e", "#40907a", "#4fa488", "#5fb395", "#86cfae"),
    "emerald": ("#0c6133", "#16924a", "#24b45b", "#45d074", "#9cf0ad"),
    "straw": ("#7d5f1c", "#a88424", "#c09c2e", "#d1b03e", "#e6cd68"),
    "glow": ("#c98a38", "#f0b850", "#ffd775", "#ffeba6", "#fffbe0"),
}

DYES = {
    **{"white": "#e9ebee", "silver": "#a9acb3", "grey": "#5e616b", "black": "#24242b"},
    **{"brown": "#7a5235", "red": "#b8322e", "orange": "#e87f24", "yellow": "#f2cb3a"},
    **{"lime": "#86bf3a", "green": "#3b7a35", "cyan": "#23979c", "sky": "#69aee0"},
    **{"blue": "#3450ad", "purple": "#7342a6", "magenta": "#bd4ca8", "pink": "#ee9bb9"},
}


def _ramp(color: str) -> tuple[str, str, str, str, str]:
    red, green, blue = bytes.fromhex(color[1:])
    a, b, c, d, e = (
        "#"
        + bytes(min(round(v), 255) for v in (red * k, green * k, blue * (0.25 + 0.75 * k))).hex()
        for k in (0.78, 0.89, 0.96, 1.0, 1.07)
    )
    return a, b, c, d, e


def _fired(color: str) -> str:
    """A dye, as it comes out of the kiln in clay."""
    pairs = zip(bytes.fromhex(color[1:]), (128, 72, 50), strict=True)
    return "#" + bytes(round(0.52 * dye + 0.44 * clay) for dye, clay in pairs).hex()


RAMPS |= {f"{name} dye": _ramp(color) for name, color in DYES.items()}
RAMPS |= {f"{name} clay": _ramp(_fired(color)) for name, color in DYES.items()}
RAMPS["white clay"] = _ramp("#d6b9a6")
