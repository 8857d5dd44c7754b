"""What becomes of the URLs that a build removes, and which of them stop working."""
