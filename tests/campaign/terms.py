"""Random terms that have a value wherever the letters keep to their limits."""

import re
from random import Random


class Terms:
    def __init__(self, seed):
        self.random = Random(seed)

    def pick(self, *options):
        return self.random.choice(options)

    def filled(self, template, depth=1):
        """Replace each hole, such as $u, by a term of its kind. A hole that comes again gets the same term."""
        kinds = {
            "uvw": lambda: self.real(depth),
            "rs": lambda: self.positive(depth),
            "q": lambda: self.pick("p", "(1 - p)", "(p**2)", "(a/(a + b))", "(1/(n + 1))", "(1/3)", "(p/2)"),
            "cd": lambda: f"({self.random.randint(-12, 12)}/{self.pick(1, 1, 2, 3, 4, 6)})".replace("/1)", ")"),
            "e": lambda: self.pick("0", "1", "(-1)", "2", "(-2)", "(-3)", "(1/2)", "(-1/2)", "(-3/2)", "(7/3)"),
            "f": lambda: f"({self.random.randint(-40, 40)}*pi/{self.pick(1, 2, 3, 4, 5, 6, 7, 8, 12)})",
            "jk": lambda: str(self.random.randint(1, 6)),
            "N": lambda: str(self.pick(self.random.randint(5, 40), self.random.randint(40, 200), 150)),
            "z": lambda: self.pick("z", "n", "h", "(z - n)", "(2*z)", "(-h)", "(z + 3)", "(h*z)", "(-3)"),
            "xy": lambda: self.pick("x", "y", "(-x)", "(x - y)", "(2*x)", "(x/2 + 1)", "(x + 3)", "(1 - y)", "(c - 2)"),
            "AB": lambda: f"{self.real(0)} {self.pick('<', '<=', '>', '>=', '==', '!=')} {self.real(depth)}",
        }
        for hole in dict.fromkeys(re.findall(r"\$\w", template)):
            template = template.replace(hole, next(kind for holes, kind in kinds.items() if hole[1] in holes)())
        return template

    def positive(self, depth):
        if depth == 0 or self.random.random() < 0.3:
            return self.pick("a", "b", "p", "(1 - p)", "(h + 1)", "n", "2", "3", "(1/2)", "(7/3)")
        forms = "($r + $s)", "($r*$s)", "($r/$s)", "sqrt($r)", "exp($u)", "($u**2 + $r)", f"($r**{self.real(0)})"
        return self.filled(self.pick(*forms), depth - 1)

    def real(self, depth):
        if depth == 0 or self.random.random() < 0.3:
            return self.pick("x", "x", "y", "c", "a", "p", "h", "z", "1", "2", "(1/3)", "(-2)")
        forms = "($u + $v)", "($u - $v)", "($u*$v)", "($u/$r)", "log($r)", "Abs($u)", "Max($u, $v)", "sin($u)", "(-$u)"
        return self.filled(self.pick(*forms), depth - 1)
