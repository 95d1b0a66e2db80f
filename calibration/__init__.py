"""Internal. Tags in a picture become a camera over the table; also the printable strips."""
