"""Maps and MDPs in, results out."""
