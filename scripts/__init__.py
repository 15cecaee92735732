"""What the Makefile runs: packaging, its checks, and `make run`."""
