"""The web server and the command line. The mathematics is in `solvers`."""
