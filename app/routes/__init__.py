"""The HTTP and socket routes, one router a topic."""
