"""What the import rules share: which imports fail after a clean install, and why."""
