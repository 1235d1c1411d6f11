"""Things that stand at one place: towns, volcanoes, giant trees, ruins, wrecks and mines."""
