"""One package for each game. Its `SYSTEM` is found by the package's name."""
