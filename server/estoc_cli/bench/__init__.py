"""`estoc bench`: a load generator against a real server process and its durable store."""
