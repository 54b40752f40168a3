"""The front end: what gRPC and the web page both call."""
