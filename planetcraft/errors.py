"""The one exception that players and scripts are meant to see."""


class PlanetcraftError(Exception):
    """A request that cannot be met. The message is one line that names the cause."""


class DamagedError(PlanetcraftError):
    """A saved world is no longer as it was written, so a backup may be the way out."""


class BusyError(PlanetcraftError):
    """Another game or script has a world open for writing."""
