"""The demo: bots fight over real sockets, and the log that they leave is replayed and audited."""

from estoc_cli.demo.show import DEFAULT_RULESET, show, show_on

__all__ = ["DEFAULT_RULESET", "show", "show_on"]
