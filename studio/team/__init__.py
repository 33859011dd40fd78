"""Invitations, assignments, approval and agreement."""
