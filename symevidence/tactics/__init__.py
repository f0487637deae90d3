"""Untrusted search: asks SymPy, picks kernel rules and hunts for witnesses."""
