"""Where logs are kept: `interface` says what a store does, and `opening.open_store` opens one."""
