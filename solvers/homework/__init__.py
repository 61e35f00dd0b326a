"""Checks a student's table against a run, and looks for the slip behind a wrong one."""
