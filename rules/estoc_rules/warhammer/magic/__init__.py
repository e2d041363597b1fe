"""The eight colleges: spells as data, how they are cast, and what each kind of effect does."""
