"""Logs in Redis: standalone, behind Sentinel, or in a Cluster."""
