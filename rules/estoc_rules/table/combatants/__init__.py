"""Who is at the table: how they enter, and what befalls them."""
