"""Which CI service is running a build, and whether that build may send."""
