"""The one way into Cardinal, for its front ends and for other programs."""

from cardinal.engine.facade import Engine

__all__ = ["Engine"]
