"""The limits of worlds, models and pictures."""

DEFAULT_SIZE = 512
SIZES = tuple(2**power for power in range(6, 24))
SEEDS = range(-(2**63), 2**64)
PICTURE_SIDES = range(1, 8193)
# How far a flat world reaches from its origin, in blocks.
FLAT_REACH = 2**30
# In a model or a selection.
MOST_CELLS = 2**26
# A vertex has just enough bits for these.
MOST_TILES = 1024
# In the name of a world or a waypoint.
LONGEST_NAME = 60
MOST_WAYPOINTS = 500
# Items, at one call.
MOST_GIVEN = 10_000
# In a shared world.
LONGEST_PLAYER_NAME, LONGEST_CHAT = 24, 256
MOST_MEMBERS = 2000
AREA_RADII, MOST_AREAS, AREAS_A_BUILDER = range(2, 129), 1000, 8
MOST_SHARED_CELLS = 2**22  # in a remote player's model or selection
