"""A game's state as the plain data that the page draws."""
