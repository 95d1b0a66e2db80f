"""What is known of a game at one moment, and the pure steps from one state to the next."""
