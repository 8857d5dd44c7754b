"""Utilities that know nothing about sites or search engines."""
