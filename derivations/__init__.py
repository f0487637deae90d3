"""The catalogue: one file a topic, written with the public API alone."""
