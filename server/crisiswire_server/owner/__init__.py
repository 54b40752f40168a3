"""What a stream's owner does: plain blocking code, run on a thread, in a worker process or in a Ray actor."""
