"""What a shared world adds to the rules: members and roles, protected areas, and an edit log."""
