"""Worked examples: the solvers' results in the terms of a textbook, by cell and by action."""
