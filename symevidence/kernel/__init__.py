"""The only maker of theorems. docs/trust.md gives its logic and what it takes on trust."""
