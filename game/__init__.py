"""Internal. One game: from photos to positions and findings, the annotated pictures, and the record."""
