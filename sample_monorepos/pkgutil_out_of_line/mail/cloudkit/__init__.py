"""The cloudkit namespace."""
