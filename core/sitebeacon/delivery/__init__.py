"""Step 6: whether, when and how URLs reach IndexNow."""
