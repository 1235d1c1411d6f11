"""A sign's text, which is its block data."""

import unicodedata

LINES, LONGEST_LINE = 4, 40


def sign_data(text: str) -> bytes:
    """As much of it as a sign holds."""
    lines = (
        "".join(
            it for it in line[: 4 * LONGEST_LINE] if unicodedata.category(it) not in ("Cc", "Cs")
        )
        for line in text.split("\n")[:LINES]
    )
    return "\n".join(line.strip()[:LONGEST_LINE] for line in lines).rstrip().encode()


def sign_lines(data: bytes) -> list[str]:
    lines = data.decode(errors="replace").split("\n") + [""] * LINES
    return [line[:LONGEST_LINE] for line in lines[:LINES]]
