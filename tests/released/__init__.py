"""What earlier releases printed, answered and stored."""
