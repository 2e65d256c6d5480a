"""What agents and analysis share: positions to step, limits, and the exact searches."""
