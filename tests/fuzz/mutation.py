"""Changes that keep the syntax of a file whole, so that a fuzzer gets past it."""

import re
from contextlib import suppress
from copy import deepcopy
from random import Random

from msgspec import DecodeError, json

_AWKWARD = [None, True, False, 0, 1, -1, 2, 100, 10**6, 2**53 - 1, 2**64, 0.5, "", " ", "é\n\x1b{0}", [], {}]


def places(value):
    """Every (container, key) below a value."""
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def change(value, random, mutate_bytes, donors):
    """Change a value in place. `donors` are places to copy from."""
    container, key = random.choice(list(places(value)))
    old, way = container[key], random.randrange(7)
    donor, donor_key = random.choice(donors)
    if way == 0:
        del container[key]
    elif way == 1 and isinstance(container, list):
        container.insert(key, deepcopy(old))
    elif way == 1 and isinstance(donor_key, str):
        container[donor_key] = deepcopy(donor[donor_key])
    elif way == 2:
        container[key] = deepcopy(random.choice(_AWKWARD))
    elif way == 3 and isinstance(old, str):
        container[key] = mutate_bytes(old.encode()).decode(errors="replace")
    elif way == 3 and isinstance(old, int):
        container[key] = old + random.randint(-20, 20)
    else:
        namesakes = [place for place in random.sample(donors, min(len(donors), 500)) if place[1] == key]
        donor, donor_key = random.choice(namesakes or [(donor, donor_key)])
        container[key] = deepcopy(donor[donor_key])


def changed_json(data, seed, mutate_bytes, donors):
    """None if the data is not a JSON object or list with something in it."""
    random = Random(seed)
    with suppress(DecodeError, UnicodeError, RecursionError, IndexError):
        value = json.decode(data)
        for _ in range(random.choice((1, 1, 2, 3))):
            change(value, random, mutate_bytes, donors)
        return json.encode(value)
    return None


def changed_word(data, seed, mutate_bytes):
    """For CSV, YAML and XML: one word or number gives way to another."""
    random, words = Random(seed), list(re.finditer(rb"[\w\x80-\xff]+", data))
    if not words:
        return None
    word, other = random.choices(words, k=2)
    number, awkward = b"%d" % random.randint(-5, 120), str(random.choice(_AWKWARD)).encode()
    new = random.choice([other[0], number, awkward, mutate_bytes(word[0])])
    return data[: word.start()] + new + data[word.end() :]
