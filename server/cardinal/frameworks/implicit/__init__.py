"""What a framework calls although no code does: callbacks, commands, tasks and listeners."""
