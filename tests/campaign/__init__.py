"""Claims that are true by construction, spoiled in small ways, and an independent judge of each verdict.

Run `python tests/campaign FIRST LAST [--jobs N]`. Only `ways.py` imports the toolkit.
"""
