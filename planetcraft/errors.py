"""The one exception that players and scripts are meant to see."""


class PlanetcraftError(Exception):
    """A request that cannot be met. The message is one line that names the cause."""


class DamagedError(PlanetcraftError):
    """A saved world is no longer as it was written, so a backup may be the way out."""


class ReplacedError(PlanetcraftError):
    """Something else has put other contents in a world's file, so it must be saved elsewhere."""


class IncompleteError(PlanetcraftError):
    """A world has been written and will open, but some of it could not be found to copy."""


class BusyError(PlanetcraftError):
    """Another game or script has a world open for writing."""


class ProtocolError(PlanetcraftError):
    """The other end of a link has sent what it must not, so that link ends."""


class DisconnectedError(PlanetcraftError):
    """A server has refused this player or sent them away, so trying again would be no use."""
