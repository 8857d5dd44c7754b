"""The IndexNow protocol: the key file, sending URLs, and a local endpoint."""
