"""Checking what an author claims of a game: a reference, invariants and symmetries."""
