"""Measuring outside the flow of a game: one photo, the tape, and a camera's health."""
