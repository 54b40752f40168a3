"""Services, storage, the command line and the web page."""
