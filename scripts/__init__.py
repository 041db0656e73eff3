"""Maintenance scripts. They are run from a checkout, and are not in the wheel."""
