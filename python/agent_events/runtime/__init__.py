"""What every family is built on: the base models, the JSON text rules and the errors."""
