"""The search for plans under which a shipped module does not import, and for the file to blame.

docs/architecture.md follows one stray file through these modules. Start reading at `analysis.py`.
"""
