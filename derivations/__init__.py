"""The catalogue: one file a topic, written with the public API alone."""

TOPICS = (
    "decisions",
    "benford",
    "regret",
    "adversarial_odds",
    "distances",
    "pooling",
    "entropy",
    "relative_belief",
    "parameters",
    "regions",
    "bayes_factors",
    "location_normal",
    "normal_gamma",
    "normal_gamma_behaviour",
)
