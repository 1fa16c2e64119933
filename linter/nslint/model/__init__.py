"""Plain frozen data that the stages hand to one another. Nothing here reads a file."""
