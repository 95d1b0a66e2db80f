"""Internal: the page and its JSON routes. Only the routes under /api/v1 are offered to other programs."""
