"""Builds and runs the programs in cases/, and holds ReqSan to their headers (see README.md)."""
