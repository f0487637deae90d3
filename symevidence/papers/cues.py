"""The words by which prose says what a formula is for."""

import re
from collections.abc import Iterator
from functools import lru_cache


class Cue:
    def __init__(self, words: str) -> None:
        self._pattern = re.compile(rf"(?<![a-z])(?:{words})", re.IGNORECASE)
        self.first = lru_cache(4096)(self._first)  # each sentence is asked again for every later step

    def __call__(self, text: str) -> bool:
        return self._pattern.search(text) is not None

    def _first(self, text: str) -> str:
        """The words at its first place, to the end of the last of them."""
        found = self._pattern.search(text)
        return found[0] + re.split(r"\W", text[found.end() :])[0] if found else ""

    def places(self, text: str) -> Iterator[re.Match[str]]:
        return self._pattern.finditer(text)


CASE = Cue(
    r"if\b|when|case|under\b|suppos|assum|setting|set\b|null\b|hypothes|versus|special|particular|otherwise|unless"
    r"|without loss|w\.?l\.?o\.?g|instead|example|e\.g|fix|choos|choice|taking|at \$|for \$"
)
BRIEF_CASE = Cue(r"if\b|when|case|otherwise|unless")
SOLVING = Cue(r"solv|solution|setting|set (\w+ ){0,4}to\b|equating|root|score equation|first.order condition")
INFERRING = Cue(r"so\b|hence|thus|therefore|yield|give|impl|whence|obtain|get\b|find\b|leads")
ASSUMING = Cue(r"with\b|where|such that|suppos|assum|subject to|satisf|since|because|let\b")
OTHER_LAW = Cue(
    r"parametri[sz]|parameteri[sz]|posterior|after\b|conditional|truncat|censor|select|inflat|mixture|marginal|updat"
    r"|tilt|instead|in the \w+ case"
)
OTHER_CASE = Cue(
    r"if\b|when\b|case|otherwise|instead|(?<!moment )(?<!mean )(?<!expectation )under\b|(?<!solving )(?<!solve )for \$"
    r"|alternativ|similarly|another|second(?! (raw |central )?moment| derivative| term| integral| sum)|new\b|suppos"
)
TO_BE_SOLVED = Cue(
    r"solv|solution|setting|set\b|equat(e|ing)|such that \$|satisf|condition\b|conditions\b|constrain|requir|root"
    r"|if\b|iff\b|when|suppos|assum|hypothes|must|need|want|subject to|provided|impos|fixed point|holds? only|implicit"
    r"|choos|chosen|match|unless|model\b|defined (by|through|via)|determin|equilibri|law\b|optim|maxim|minim|at the"
    r"|recurs|updat|test"
)
REWRITING = Cue(
    r"simplif|rewrit|re-writ|expand|rearrang|written as|collect|identity|complet\w+ the square|factori[sz]|reduces"
)
INEXACT = Cue(
    r"approx|asymptot|large\b|small\b|neglect|ignor|omit|up to (an? |terms|const|order|first|second|add|mult|prop)"
    r"|drop|roughly|first.order|second.order|taylor|leading"
    r"|in the limit|constant terms?|additive constant|truncat|heuristic|round|abus|modulo|\bmod\b"
)
DENIED = Cue(
    r"not (true|hold|valid|the case|equal|follow|correct)|false|wrong|incorrect|mistak|erroneous|fallac|tempt|naive"
    r"|contradict|absurd|impossible"
    r"|misprint|typo|erratum|true or|disprove|cannot (write|say|conclude)|in general,? not|fails?\b"
)
UNASSERTED = Cue(
    r"(not (the case|true|assum\w+|requir\w+|suppos\w+|need)|without (assum|requir)\w+|whether|unless"
    r"|we test|testing|relax( \w+){0,2}|it were true|might (guess|think|expect)"
    r"|(probability|chance|event) (that|of)|with probability [\w$ -]+?)( that)?,?\s*$"
)
ALTERED = Cue(r"^\W*(\w+ ){0,2}(truncated|restricted|censored|conditioned on|rounded|folded|shifted)")
# A law that was given with the first words does not reach a formula that is led in by the second.
OTHER_SETTINGS = (
    (Cue(r"null\b"), Cue(r"under the alternative")),
    (Cue(r"prior"), Cue(r"posterior (mean|variance|expectation)")),
    (Cue(r"approx|asymptot"), Cue(r"exact\b|finite.sample")),
    (Cue(r""), Cue(r"(given|conditional on the event) that (it|they)\b|among (those|the (cases|units|ones))")),
)
# The words of `turns`. One too many costs a proof, and one too few may give a false one.
CONTRAST = Cue(
    r"instead(?! of \w+ing)|no longer|from (now|here) on|henceforth|(in|by) contrast|latter case|this time"
    r"|(in|for|under) the (other|opposite|second|alternative)|for the (rest|remainder)"
)
CHANGE = Cue(
    r"(suppose|assume|imagine|pretend)\b(?!.*independent)|otherwise|(is|are|has|have|be) now"
    r"|now (allow|let|consider|take|turn to|that)|drop|relax|lift|abandon|remov|replac|revers|switch|modif|generali[sz]"
    r"|extend|chang(?!e of variable|ing variable)|(also|same \w+) (covers|applies|holds)|there too|even (for|at|with)"
)
PASSING_CHANGE = Cue(r"(if|when|once|after)\b(?! \$|.*independent)")
ANOTHER_RANGE = Cue(
    r"(?<!non-)negative|non-?positive|sign\b|(any|every|all) (real|positive|value)|arbitrary|unrestricted"
    r"|whole (real )?line|the (other|opposite) (?!hand)|beyond|outside|exceed|(left|right) (of|tail|half)"
    r"|(above|below|past) (the|this|that|its)|boundary|equals? (to )?(one|zero)"
)
_NORMALITY = r"(normality|gaussianity|(normal|gaussian|distributional|parametric) assumptions?)"
ANOTHER_LAW = Cue(
    r"(expectations|probabilities|moments|averages) (\w+ )?(below|are (now )?(taken|with|under))|arguments are the"
    r"|without replacement|(not|never) (put (\w+ ){0,2}back|replaced|returned)|(not|than) (of )?(its|their|the) log"
    r"|the alternative|censor|overdispers|contaminat|misspecif|inflat|abuse of|finite.sample|exact (law|dist|var|mean)"
    rf"|(without|not (need|require|assume)) (\w+ ){{0,3}}{_NORMALITY}|{_NORMALITY} (\w+ )?(is|are) (not|unnecessary)"
    r"|(whatever|regardless of|irrespective of|for any|for an arbitrary) (the |its |their )?(distribution|law)\b"
)
CONDITIONING = Cue(
    r"posterior|updat|truncat|condition(al|ed|ing(?! on \$)| on)|given that|knowing"
    r"|among\b(?! other| the (most|\w+est))|restrict|exclud|discard|survivors|selected"
    r"|only (contain|includ|list|record|observ|see|those|if|when|\w+ (who|that|with|above|below))"
)
RESHAPING = Cue(
    r"shift(ed|s)|rescal|standardi[sz]|cent(e?red|e?ring)|convert|doubled|halved|rounded|capped|thinn|pool|mixture|mixing"
    r"|var(y|ies) (from|across|between|over)|heterogen|unconditional|marginal|itself (random|uncertain)"
    r"|in reality|actual|true (law|distribution|model)|(do|does) not follow"
)
RENAMING = Cue(
    r"(is|are|denotes?|stands? for) now|now (denote|stand|mean|refer)|from now|henceforth|no longer|redefin|abuse of"
    r"|(keep|continue|still) (to )?(writ|us|denot|call)|re-?us|(same|retain the|keep the) (letter|symbol|name)"
)
DESCRIBING = Cue(r"^ (now )?(is|be|denotes?|refers? to|stands? for|represents?) (now )?(the|an?|its|their)\b")
GLOSSING = Cue(r"^\W*(here|that is|thus|so|in words)\b")
PROVISIONAL = Cue(
    r"(so|thus) far|(until|up to) now|(previous|last|preceding|earlier) (section|chapter|lecture|example|part)"
    r"|previously|initially|original|at first|pilot|nominal|ideally|in theory|we (assumed|took|required)"
    r"|^\W*(within an?|for an? (given|fixed))\b"
)
DEPENDING = Cue(
    r"(?<!not )(?<!not a )(proportional to|function of|depends? on|(varies|moves|grows|changes) with|tied to)"
)
FRAME = re.compile(
    r"(?i)\W*((?:for|across|over|under|in|within|on|at)"
    r"(?: (?:the|their|all|a|an|such|that|those|its)\b)[^$,]*\w),"
    r"(?<!other hand,)(?<!same way,)(?<!usual way,)(?<!end,)(?<!record,)"
)
IN_PASSING = Cue(
    r"(zero|vanishes|diverges|fails|infinite|undefined|negative|rejects?|stops?) (\w+ )?for$|^\W*values( of)?$"
)
REPORTING = Cue(r"(earlier|previous|other) (authors|work|papers)|was (treated|covered|shown)")
HENCEFORTH = Cue(r"what follows|from now|henceforth|now\b")
IN_GENERAL = Cue(r"in general\b")
LIFTING = Cue(
    r"(without|dropping|drop) (this|that|these|those|the (assumption|condition|restriction))"
    r"|(whatever|regardless of) (the|its) sign"
)
TYING = Cue(r"balanced|equal (\w+ )?(sizes?|variances?|weights?)|are (equal|the same)")
UNIVERSAL = Cue(r"for (all|every|any|each)\b")
ALL_REALS = Cue(r"for (all|every|any) real")
DEFINING = Cue(r"(?<!we can )(?<!we may )(?<!to )(write|define)( \$(,| and))*[ ,]*\$$")
STANDING = Cue(r"throughout")
RESTRICTING = Cue(r"for (all|every|any|each)\b.* with\b")
SUPPOSING = Cue(r"(suppose|assume) (also )?that\b(?!.*(then|we have))")
EQUIVALENT = Cue(r"exactly when|if and only if|iff\b")
EXPLAINING = Cue(r"where|with\b|in which|here\b|defin|denot|given by")
INDEPENDENT = Cue(r"(?<!not )(independent|i\.?i\.?d\b|random sample)")
ONE_ANOTHER = Cue(r"each other|one another")
THE_OTHERS = Cue(r"other|rest\b|previous|earlier")
REGRESSOR = Cue(r"independent variable\b")
ANEW = Cue(r"(now|next|instead),? (let|suppos|consider|assum|take)|arbitrary|any (two )?random|in general\b|drop")
OF_CHANCE = Cue(r"random|independen|in general\b")
QUALIFYING = Cue(r"(nearly|almost|approximately|asymptotically|linearly|weakly) $|whether")
PAIRWISE = Cue(r"pairwise")
CONDITIONAL = Cue(r"conditional|independent\w*,? given")
DEPENDENT = Cue(
    r"(have|has|with|their) (\w+ )?(correlation|covariance)|(are|be) (\w+ly )?(correlated|dependent)|bivariate"
    r"|(not|far from|without)( \w+){0,5} independen|without replacement"
)
ABOUT_MOMENTS = Cue(
    r"mean zero|zero.mean|cent[e]?red|standard|unbiased|symmetric|identically|same |normal|gaussian|uncorrelated"
    r"|negative|indicator|binary|unit variance|martingale|stationar|noise|score|cop(y|ies)|bernoulli|poisson"
    r"|exponential|truncat|restrict|censor"
)
# What is said of a symbol. The first ties it to others in any formula, and the second in sums over data.
CONSTRAINED = Cue(
    r"binary|indicator|dummy|solution|root|solves|satisf|maximi[sz]|minimi[sz]|matri|vector|complex|imaginary|operator"
    r"|zero or one|0 or 1|golden|sign\b|idempotent|optim"
)
DERIVED = Cue(
    r"mean|average|weight|proportion|frequenc|residual|estimat|total|sum\b|probabilit|normali[sz]|cent[e]?red|standard"
    r"|orthog|rank|varian|deviation|complement|number|count|size|quantile|median|mode\b|constant|ratio|differen|fitted"
    r"|precision|odds|rate\b|correlation|error|statistic|share|fraction"
)
MATRIX = re.compile(
    r"(?:matri(?:x|ces)|vectors?)(?: of \w+| is| as)?\s*$|^,? (?:is|are|be|denotes?) (?:[\w$-]+ ){0,5}(?:matri|vector)"
)
_MAP = r"(?:function|link|map(?:ping)?|transform(?:ation)?|sigmoid|cdf)s?"
FUNCTION = re.compile(rf"\b{_MAP}\s*$|^,? (?:is|are|be|denotes?) (?:(?!of )[\w-]+ ){{0,4}}{_MAP}\b(?! of)")
