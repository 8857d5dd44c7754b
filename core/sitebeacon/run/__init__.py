"""The steps of a build and of a submission, in the order in which they happen."""
