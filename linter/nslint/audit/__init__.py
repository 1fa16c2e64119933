"""What can be checked besides a checkout: an installed environment, archives, and an inventory."""
