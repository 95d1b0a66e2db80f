"""Internal. Pictures become observed bases, and observations become the models of a table."""
