"""Renders randomised tables and trains the base detector. Not installed. Lengths here are millimetres."""
