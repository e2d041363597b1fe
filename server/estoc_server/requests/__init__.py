"""What each request does, one module a subject."""
