"""The steps of a document: what each claims in its context, and a verdict on it."""
