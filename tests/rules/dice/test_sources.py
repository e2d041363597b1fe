import hmac
from collections import Counter
from itertools import count

import pytest

from estoc_protocol.errors import Refusal
from estoc_rules.dice import Rolling, Script, distribution, seeded_face

SEED = bytes(range(32))


def word(seed, message):
    return int.from_bytes(hmac.digest(seed, message.encode(), "sha256")[:4], "big")


@pytest.mark.parametrize("key_bytes", [0, 1, 32, 63, 64, 65, 200])
def test_a_face_is_the_standard_hmac_of_entropy_number_and_attempt(key_bytes):
    seed = bytes(range(key_bytes))
    for n in range(50):
        assert seeded_face(seed, "abc", n, 2**32) == word(seed, f"abc:{n}:0") + 1
        assert seeded_face(seed, "abc", n, 20) == word(seed, f"abc:{n}:0") % 20 + 1


def test_a_word_that_would_favour_low_faces_is_drawn_again():
    # With so many sides, nearly half of all words are rejected.
    sides, rejected = 2**31 + 1, 0
    for n in range(50):
        words = [word(SEED, f":{n}:{attempt}") for attempt in range(30)]
        assert seeded_face(SEED, "", n, sides) == next(x for x in words if x < sides) + 1
        rejected += words[0] >= sides
    assert rejected > 10


@pytest.mark.parametrize("sides", [0, -1, 2**32 + 1])
def test_an_impossible_die_fails_instead_of_looping(sides):
    with pytest.raises(ValueError, match="sides"):
        seeded_face(SEED, "", 0, sides)


def chi_square(text, face, rolls=20_000):
    numbers = count()
    dice = Rolling(lambda sides, n: [face(next(numbers), sides) for _ in range(n)])
    seen = Counter(dice.total(text) for _ in range(rolls))
    expected = {total: rolls * float(chance) for total, chance in distribution(text).chances.items()}
    assert seen.keys() <= expected.keys()
    return sum((seen[total] - times) ** 2 / times for total, times in expected.items())


# The value that fair dice exceed once in 1,000 tries, for one degree of freedom fewer than the totals.
# The last row's totals are pairs of successive dice, so it also tests that they are independent.
@pytest.mark.parametrize(
    ("text", "critical"),
    [
        ("d2", 10.83),
        ("d6", 20.52),
        ("d20", 43.82),
        ("d%", 148.23),
        ("3d6", 37.70),
        ("4d6kh3", 37.70),
        ("d10*10+d10", 148.23),
    ],
)
def test_seeded_dice_pass_a_chi_square_test(text, critical):
    assert chi_square(text, lambda n, sides: seeded_face(SEED, text, n, sides)) < critical


def test_the_chi_square_test_catches_a_byte_taken_modulo_a_hundred():
    assert chi_square("d%", lambda n, sides: (seeded_face(SEED, "", n, 256) - 1) % sides + 1) > 148.23


@pytest.mark.parametrize(
    ("faces", "cause"), [([1, 9], "a d8 cannot show 9"), ([0, 1], "a d8 cannot show 0"), ([4], "too few")]
)
def test_a_script_refuses_faces_that_do_not_fit_and_uses_none(faces, cause):
    script = Script(faces)
    with pytest.raises(Refusal, match=cause) as refused:
        script(8, 2)
    assert (refused.value.code, script.left) == ("bad_dice", tuple(faces))


def test_a_script_refuses_to_finish_with_faces_left():
    script = Script(iter([3, 5, 2]))
    assert (script(6, 2), script.left) == ((3, 5), (2,))
    with pytest.raises(Refusal, match="too many faces: 3 given, 2 needed"):
        script.finish()
