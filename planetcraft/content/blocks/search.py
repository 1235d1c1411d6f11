"""Finds blocks by the words that people use for them."""

import re

from planetcraft.content.blocks.states import Blocks


def find_blocks(blocks: Blocks, text: str) -> list[int]:
    """Those that have every word, or a word that it begins. The likeliest come first."""
    words = _in_our_words(blocks, text).split()
    if not words:
        return list(blocks.placeable)
    ranks, meant = {}, _name_for(blocks, text)
    for state in blocks.placeable:
        entry = blocks.entries[state]
        own, more = f" {entry.name} ".replace("_", " "), f" {entry.words} {entry.category.lower()}"
        starts = [f" {word.removesuffix('s') or word}" for word in words]
        if all(it in own + more or it[1:] in own for it in starts):
            in_name, at_starts = (sum(it in its for it in starts) for its in (own, own + more))
            whole = sum(f"{it}{end} " in f"{own}{more} " for it in starts for end in ("", "s"))
            ranks[state] = entry.name != meant, -whole, -at_starts, -in_name
    if meant in blocks and blocks.id_of(meant) in blocks.placeable:
        ranks[blocks.id_of(meant)] = False, 0, 0, 0
    return sorted(ranks, key=ranks.__getitem__)


def block_typed(blocks: Blocks, text: str) -> int:
    """The one that is meant by a name, as it is typed in the console."""
    return blocks.id_of(_name_for(blocks, text))


def _name_for(blocks: Blocks, text: str) -> str:
    typed, ours = "_".join(text.lower().split()), "_".join(_in_our_words(blocks, text).split())
    for name in (typed, ours, ours.removesuffix("s"), f"{ours}s", ours.removeprefix("wood_")):
        if (found := blocks.listed.aliases.get(name, name)) in blocks:
            return found
    return typed


def _in_our_words(blocks: Blocks, text: str) -> str:
    text = " ".join(text.lower().replace("_", " ").split())
    for theirs, ours in blocks.listed.synonyms.items():
        text = re.sub(rf"\b{re.escape(theirs)}\b", ours, text)
    return text
