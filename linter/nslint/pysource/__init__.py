"""What one Python file says. Nothing here runs it, or looks at another file."""
