"""The server: gateway, sessions, stores and history."""
