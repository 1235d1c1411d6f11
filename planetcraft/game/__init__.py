"""The rules: controls in, one fixed tick out."""
