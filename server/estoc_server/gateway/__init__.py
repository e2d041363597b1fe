"""Sockets and HTTP: bytes in, requests out."""
