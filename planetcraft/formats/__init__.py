"""Files that other programs read and write: models, height maps and texture packs."""
