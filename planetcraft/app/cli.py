"""The `planetcraft` command."""

import sys
from collections.abc import Sequence

from planetcraft.app.flags import parse
from planetcraft.errors import PlanetcraftError

_INTERRUPTED = 130


def main(words: Sequence[str] | None = None) -> int:
    # Each command is imported only when chosen: a shot needs no window system, and help no numba.
    try:
        flags = parse(sys.argv[1:] if words is None else words)
        if flags.command == "shot":
            from planetcraft.app.shot import take_shot

            take_shot(flags)
        else:
            from planetcraft.app.launch import launch

            launch(flags)
    except PlanetcraftError as error:
        print(f"planetcraft: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
