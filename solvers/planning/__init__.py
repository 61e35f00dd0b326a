"""Algorithms that sum over the model."""
