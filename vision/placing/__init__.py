"""Gives a picture its camera: by markers, by things of known size, or by the board."""
