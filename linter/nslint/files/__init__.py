"""Everything that lists or reads the checked files."""
