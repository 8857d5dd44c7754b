"""Versioned sites, which mike keeps as the folders of one git branch."""
