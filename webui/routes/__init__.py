"""/api/v1. A route reads its request and decides nothing."""
