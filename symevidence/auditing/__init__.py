"""Running an audit: from files to steps with verdicts."""
