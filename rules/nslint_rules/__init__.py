"""The rules: one module and one Markdown page each."""
