"""Whether a module imports in the Python that a shell would start, and if not, why. Nothing is run."""
