"""The one fake GitHub: real HTTP on loopback, with webhooks and faults on demand."""

from tests.fake_github.hub import FakeGitHub

__all__ = ["FakeGitHub"]
