"""Propose edits for findings, keep those that the simulation confirms, and write them."""
