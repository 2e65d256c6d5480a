"""What comes of a run: its report, and its failures shrunk, worded and stored."""
