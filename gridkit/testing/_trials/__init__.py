"""What a law works with: a position under trial, and ways to vary it and compare games."""
