"""The player record, and the rules for what players do."""
