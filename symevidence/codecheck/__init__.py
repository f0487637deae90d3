"""Testing anyone's numeric code against the proved formulas."""
