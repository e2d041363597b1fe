"""The browser table, as files for a web server to send."""

from estoc_web.files import Asset, assets

__all__ = ["Asset", "assets"]
