"""Gridworlds, tabular MDPs and the algorithms that solve them. Imports nothing of the web."""
