"""What is drawn over a table."""
