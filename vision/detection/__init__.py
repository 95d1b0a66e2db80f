"""From a view to an observation."""
