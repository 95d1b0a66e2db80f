"""Where pictures come from, and whether one is fit to measure."""
