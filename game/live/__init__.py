"""The game that is being played: its referee, and the cameras that feed it."""
