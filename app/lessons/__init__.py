"""The course: Jinja files in templates/lessons/, whose numbers and figures the solvers fill in."""
