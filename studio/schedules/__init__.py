"""Keeping a table up to date: schedules, deliveries, alerts and lifetimes."""
