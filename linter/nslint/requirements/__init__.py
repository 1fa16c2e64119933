"""What an install brings: requirements with their extras and markers, and what lock files add."""
