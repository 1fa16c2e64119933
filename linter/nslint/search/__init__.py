"""The search for plans under which a shipped module does not import, and for the file to blame."""
