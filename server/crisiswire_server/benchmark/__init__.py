"""`crisiswire benchmark`: real server processes, timed from outside. It needs Linux."""
