"""Showing an owner how a built folder differs from the live site."""
