"""What is on a real disk: an installed environment, the Python of a shell, archives, and an inventory."""
