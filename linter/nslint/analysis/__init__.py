"""Which import fails, and why."""
