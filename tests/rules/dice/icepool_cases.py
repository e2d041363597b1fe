"""Fifty expressions, each with the same thing in icepool's words. The benchmark times them too."""

from fractions import Fraction

from icepool import d


def chances(die):
    return {total: Fraction(ways, die.denominator()) for total, ways in die.items() if ways}


def exploding(sides):
    return d(sides).explode(depth=9)


CASES = {
    "d4": lambda: d(4),
    "d20": lambda: d(20),
    "d%": lambda: d(100),
    "2d6": lambda: 2 @ d(6),
    "3d6": lambda: 3 @ d(6),
    "8d6": lambda: 8 @ d(6),
    "5d2": lambda: 5 @ d(2),
    "3d1": lambda: 3 @ d(1),
    "20d10": lambda: 20 @ d(10),
    "100d6": lambda: 100 @ d(6),
    "10d100": lambda: 10 @ d(100),
    "1D10+8": lambda: d(10) + 8,
    "1d4-5": lambda: d(4) - 5,
    "2d6+1d8+4": lambda: 2 @ d(6) + d(8) + 4,
    "d20-d4": lambda: d(20) - d(4),
    "3d6-3d6": lambda: 3 @ d(6) - 3 @ d(6),
    "d4+d6+d8+d10+d12+d20": lambda: d(4) + d(6) + d(8) + d(10) + d(12) + d(20),
    "-2d4": lambda: -(2 @ d(4)),
    "10-(d6-d4)": lambda: 10 - (d(6) - d(4)),
    "(1d8+2)*2": lambda: (d(8) + 2) * 2,
    "d6*d6": lambda: d(6) * d(6),
    "d6*10+d6": lambda: d(6) * 10 + d(6),
    "(d6-3)*(d8-4)": lambda: (d(6) - 3) * (d(8) - 4),
    "d%*d20": lambda: d(100) * d(20),
    "8d6/2": lambda: (8 @ d(6)) // 2,
    "(d10-6)/3": lambda: (d(10) - 6) // 3,
    "d%/d6": lambda: d(100) // d(6),
    "d20/-d4": lambda: d(20) // -d(4),
    "2d20kh1": lambda: d(20).highest(2, 1),
    "2d20kl1": lambda: d(20).lowest(2, 1),
    "3d20kh+5": lambda: d(20).highest(3, 1) + 5,
    "4d6kh3": lambda: d(6).highest(4, 3),
    "4d6kl3": lambda: d(6).lowest(4, 3),
    "4d6kh4": lambda: 4 @ d(6),
    "10d10kh5": lambda: d(10).highest(10, 5),
    "12d8kl4": lambda: d(8).lowest(12, 4),
    "20d20kh10": lambda: d(20).highest(20, 10),
    "100d6kh3": lambda: d(6).highest(100, 3),
    "3d%kl2": lambda: d(100).lowest(3, 2),
    "(4d6kh3-10)/2": lambda: (d(6).highest(4, 3) - 10) // 2,
    "2d20kh1-2d20kl1": lambda: d(20).highest(2, 1) - d(20).lowest(2, 1),
    "d2!": lambda: exploding(2),
    "d6!": lambda: exploding(6),
    "d%!": lambda: exploding(100),
    "3d6!": lambda: 3 @ exploding(6),
    "8d10!": lambda: 8 @ exploding(10),
    "d8!+d6!-2": lambda: exploding(8) + exploding(6) - 2,
    "2d6!kh1": lambda: exploding(6).highest(2, 1),
    "5d10!kh3": lambda: exploding(10).highest(5, 3),
    "3d4!kl2*2": lambda: exploding(4).lowest(3, 2) * 2,
}
