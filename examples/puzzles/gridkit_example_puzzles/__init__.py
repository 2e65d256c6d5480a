"""Puzzle genres, each written as its rules alone."""
