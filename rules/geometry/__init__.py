"""Shapes, distances and sight lines. Nothing here knows of models or games."""
