"""The Python API: a thin facade over run/, which the package itself exports.

Dev servers import these modules too, so each one imports the rest of the core only when used.
"""
