"""What a long log costs: to replay, to audit, to export, and to play on."""
