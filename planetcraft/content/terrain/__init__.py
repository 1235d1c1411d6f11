"""The schema of each part of a terrain recipe.

A save holds its whole recipe, so a new key needs a default that leaves older land as it was.
"""
