"""Decide which findings count: ignores, `--only`, and what a baseline or an earlier commit already has."""
