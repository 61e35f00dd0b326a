"""Prints the tables of docs/performance.md: `python -m benchmarks [part ...]`."""

import argparse
from importlib import import_module

PARTS = ("planners", "tables", "learners", "scaling", "library", "marking", "first_solve")

parser = argparse.ArgumentParser(description="Times Bellman Lab and its peers side by side.")
parser.add_argument("parts", nargs="*", default=PARTS, help=f"any of {', '.join(PARTS)}")
for part in parser.parse_args().parts:
    if part not in PARTS:
        parser.error(f"{part} is none of {', '.join(PARTS)}")
    print(f"\n## {part.replace('_', ' ').capitalize()}\n")
    for line in import_module(f"benchmarks.{part}").report():
        print(line, flush=True)
