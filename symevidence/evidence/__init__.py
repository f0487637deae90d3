"""The field: models, priors, finite distributions and their combination."""
