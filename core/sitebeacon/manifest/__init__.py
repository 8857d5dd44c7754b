"""The record of a build, which is published with the site."""
