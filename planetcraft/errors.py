"""The one exception that players and scripts are meant to see."""


class PlanetcraftError(Exception):
    """A request that cannot be met. The message is one line that names the cause."""
