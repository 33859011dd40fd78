"""Working together: members, invitations, accounts, the log, and what a deletion takes."""
