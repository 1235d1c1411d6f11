"""Which sounds an event makes."""

from typing import NamedTuple

from planetcraft.content.blocks.states import Blocks
from planetcraft.game.events import AnimalCall, BlockEvent, SurvivalEvent


class Cue(NamedTuple):
    name: str
    gain: float = 1.0
    speed: float = 1.0
    is_private: bool = False
    """Only the event's player hears it, wherever they are, and in tune."""


# A block is placed with the sound of a firm step on it, and dug with a sharp one.
_OF_BLOCKS = {
    "break": Cue("break"),
    "place": Cue("step"),
    "step": Cue("step", 0.7),
    "dig": Cue("step", 0.8, 1.3),
}
_PRIVATE = "die", "goal", "star", "ending"


def cues_of(event: BlockEvent | SurvivalEvent | AnimalCall, blocks: Blocks) -> list[Cue]:
    """Some may name a sound that there is not, such as the cry of a fish."""
    match event:
        case AnimalCall(kind):
            return [Cue(kind)]
        case BlockEvent(action, strength=strength) if action in _OF_BLOCKS:
            block, cue = blocks.entries[event.state], _OF_BLOCKS[action]
            name = "swim" if block.shape == "liquid" else f"{cue.name}_{block.sound}"
            return [cue._replace(name=name, gain=cue.gain * strength)]
        case BlockEvent(action, strength=strength):
            return [Cue(action, strength)]
        case SurvivalEvent("warn" | "strike" as action, subject=kind):
            return [Cue(f"{kind}_{action}")]
        case SurvivalEvent("hit" | "kill" as action, subject=kind):
            is_dead = action == "kill"
            cry = Cue(f"{kind}_hurt", 1.0, 0.75 if is_dead else 1.0)
            return [Cue("hit"), cry, *[Cue("kill")] * is_dead]
        case SurvivalEvent("feed"):
            return [Cue("eat", 0.8, 0.85)]
    return [Cue(event.action, is_private=event.action in _PRIVATE)]
