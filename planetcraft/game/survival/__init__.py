"""The rules of survival. `system.py` runs them each tick, and `actions.py` takes their commands."""
