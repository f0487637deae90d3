"""Tables of numbers as R, pandas, Excel or a person saves them."""
