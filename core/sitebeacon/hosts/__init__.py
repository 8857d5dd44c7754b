"""What a static host does with the `_redirects` and `_headers` files in the output."""
