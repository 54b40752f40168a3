"""The summarization algorithms. Nothing here knows of gRPC, SQL or the clock."""
