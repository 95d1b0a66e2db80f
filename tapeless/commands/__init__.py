"""One module for each command. Its `run` is the command."""
