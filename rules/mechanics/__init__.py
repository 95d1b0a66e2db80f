"""What games share. A mechanic asks its position's hooks, and never imports a system."""
