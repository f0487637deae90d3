"""How each language spells a function."""

import keyword
from typing import NamedTuple

from .forms import NATIVE


class Language(NamedTuple):
    suffix: str
    comment: str
    preamble: tuple[str, ...]
    head: str  # {0} is the name, and {1} the parameters
    helper_head: str
    parameter: str
    assignment: str
    condition: str
    close: tuple[str, ...]
    early_return: str
    last_return: str
    indent: str
    spellings: dict[str, str]  # {0} and {1} are the arguments
    reserved: frozenset[str]
    reserved_prefixes: tuple[str, ...] = ()  # families of constants
    library: frozenset[str] = frozenset()  # names that a variable may take, but a function may not


def _calls(prefix: str, **renamed: str) -> dict[str, str]:
    names = {name: name for name in (*NATIVE, "hypot", "pow")} | {"loggamma": "lgamma"} | renamed
    return {op: f"{prefix}{name}({{}})" for op, name in names.items()}


_C_WORDS = (
    "auto break case char const continue default do double else enum extern float for goto if inline int long register "
    "restrict return short signed sizeof static struct switch typedef union unsigned void volatile while bool true "
    "false main asm typeof linux unix errno signgam NAN INFINITY HUGE_VAL NULL DOMAIN"
)
_C_LIBRARY = (
    "gamma y0 y1 yn j0 j1 jn round trunc ceil cbrt fma fdim fmod exp2 exp10 log2 log10 logb atan2 acosh nan remainder "
    "rint modf frexp ldexp copysign finite isnan isinf isfinite signbit abs div index rand time exit free"
)
_R_WORDS = "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA pi return Mod complex sign"
_LOGIC = {"and": " && ", "or": " || ", "not": "!({})"}
LANGUAGES = {
    "python": Language(
        suffix=".py", comment="# {}", preamble=("import math", "", ""), indent="    ",
        head="def {0}({1}):", helper_head="def {0}({1}):", parameter="{}", assignment="{} = {}",
        condition="if {}:", close=(), early_return="return {}", last_return="return {}",
        spellings=_calls("math.")
        | {"Abs": "abs({})", "Max": "max({})", "Min": "min({})", "pi": "math.pi", "nan": "math.nan"}
        | {"and": " and ", "or": " or ", "not": "not ({})", "square": "{}**2"},
        reserved=frozenset([*keyword.kwlist, "math", "abs", "max", "min", "OverflowError"]),
    ),
    "r": Language(
        suffix=".R", comment="# {}", preamble=(), indent="  ",
        head="{0} <- function({1}) {{", helper_head="{0} <- function({1}) {{", parameter="{}", assignment="{} <- {}",
        condition="if ({}) {{", close=("}",), early_return="return({})", last_return="{}",
        spellings=_calls("", Abs="abs", Max="max", Min="min")
        | {"erfc": "(2 * stats::pnorm(-sqrt(2) * ({})))", "hypot": "Mod(complex(1, {}))"}
        | {"pi": "pi", "nan": "NaN", "square": "{}^2", "pow": "", **_LOGIC},
        reserved=frozenset(_R_WORDS.split()), reserved_prefixes=("NA_",),
    ),
    "c": Language(
        suffix=".c", comment="// {}", preamble=("#include <math.h>", ""), indent="    ",
        head="double {0}({1}) {{", helper_head="static double {0}({1}) {{", parameter="double {}",
        assignment="const double {} = {};",
        condition="if ({}) {{", close=("}",), early_return="return {};", last_return="return {};",
        spellings=_calls("", Abs="fabs", Max="fmax", Min="fmin", gamma="tgamma")
        | {"pi": "3.141592653589793", "nan": "NAN", "square": "pow({}, 2)", **_LOGIC},
        reserved=frozenset(_C_WORDS.split()), reserved_prefixes=("M_", "FP_", "MATH_", "HUGE_"),
        library=frozenset(_C_LIBRARY.split()),
    ),
}  # fmt: skip
R_ERF = (
    "# The error function, which R lacks.",
    "erf <- function(x) if (abs(x) < 1e-9) 2 * x / sqrt(pi) else sign(x) * stats::pchisq(2 * x^2, 1)",
    "",
)
PYTHON_GUARD = """\
def {0}({2}):
    try:
        return math.{1}({2})
    except OverflowError:
        return math.inf

"""
PYTHON_LOG_GUARD = """\
def {0}(x):
    return math.log(x) if x else -math.inf

"""
