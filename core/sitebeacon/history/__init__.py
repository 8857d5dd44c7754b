"""The previous builds, and what differs from them."""
