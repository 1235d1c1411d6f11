"""The rules. Commands go in, the tick changes the game, and events come out.

`commands`, `events`, `state`, `aim` and `console` are what a client may use.
"""
