"""Play any installed game in a terminal."""
