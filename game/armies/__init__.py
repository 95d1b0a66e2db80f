"""Army lists become groups and counts, and an army goes out as CSV."""
