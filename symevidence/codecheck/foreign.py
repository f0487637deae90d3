"""A function in an R or a C file, as a Python function. Numbers cross in binary, so no digit is lost on the way."""

import ctypes
import math
import os
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from .. import workers
from ..errors import InputError, suggestion

_LANGUAGES = {".r": "r", ".c": "c"}
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_DEFINITION = re.compile(r"\b(\w+)\s*\(([^(){};]*)\)\s*\{")
_C_NUMBER = re.compile(r"(?:(?:const|unsigned|signed|long|short|int|double|float|size_t|u?int\d+_t)\s+)+(\w+)")
_MARK = "\x1esymevidence "  # starts each reply, so that what the code prints is passed over
_R_SERVER = r"""
local({
  reply <- function(...) { cat("\n\036symevidence ", gsub("\n", " ", paste(...)), "\n", sep = ""); flush(stdout()) }
  home <- new.env(parent = globalenv())
  name <- Sys.getenv("SYMEVIDENCE_FUNCTION")
  f <- tryCatch({
    source(Sys.getenv("SYMEVIDENCE_FILE"), local = home, chdir = TRUE)
    get0(name, home, mode = "function", inherits = FALSE)
  }, error = function(e) { reply("error", conditionMessage(e)); quit() })
  if (is.null(f)) { reply("missing", paste(ls(home), collapse = " ")); quit() }
  needed <- vapply(formals(f), identical, NA, quote(expr = ))
  reply("parameters", paste0(names(needed), ifelse(needed, "", "="), collapse = " "))
  unlink(tempdir(), recursive = TRUE) # it will be killed, and cannot tidy up then
  input <- file("stdin", "rb")
  while (length(count <- readBin(input, "double")) == 1) {
    values <- as.list(readBin(input, "double", count))
    names(values) <- names(needed)[readBin(input, "double", count)]
    tryCatch({
      y <- suppressWarnings(do.call(f, values))
      if (is.numeric(y) && length(y) == 1) reply("number", sprintf("%a", as.double(y)))
      else reply("other", deparse(y)[1])
    }, error = function(e) reply("error", conditionMessage(e)))
  }
})
"""


class RError(Exception):
    """An error that the R function raised."""


class Foreign(NamedTuple):
    parameters: dict[str, bool]  # whether each is required
    call: Callable[[dict[str, float]], Any]

    def __call__(self, /, **values: float) -> Any:
        return self.call(values)


def language_of(file: str | Path) -> str:
    return _LANGUAGES.get(Path(file).suffix.lower(), "python")


def loaded(path: Path, name: str) -> Foreign:
    return (_in_c if language_of(path) == "c" else _in_r)(path, name)


def program_for(language: str) -> str:
    name = os.environ.get("CC", "cc") if language == "c" else "Rscript"
    if (found := shutil.which(name)) is None:
        raise InputError(f"Running {language.upper()} code needs {name}, which is not on the PATH.")
    return found


def _doubles(values: Sequence[float]) -> Any:
    return (ctypes.c_double * len(values))(*values)


def _in_c(path: Path, name: str) -> Foreign:
    defined = dict(_DEFINITION.findall(_COMMENT.sub(" ", path.read_text(encoding="utf-8", errors="replace"))))
    if name not in defined:
        raise InputError(f"'{path}' has no function '{name}'.{suggestion(name, defined)}")
    names = []
    for declaration in map(str.strip, defined[name].split(",")):
        if not (number := _C_NUMBER.fullmatch(declaration)):
            raise InputError(f"Each parameter of {name} must be a plain number, and '{declaration}' is not.")
        names.append(number[1])
    # The file is included, so a static function can be called and the compiler converts each argument.
    arguments = ", ".join(f"symevidence_x[{i}]" for i in range(len(names)))
    caller = f"double symevidence_call(const double *symevidence_x) {{ return {name}({arguments}); }}\n"
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        library = str(Path(folder, "subject.so"))
        compiler = program_for("c")
        options = ["-O2", "-shared", "-fPIC", "-Werror=implicit-function-declaration", "-include", str(path.resolve())]
        done = subprocess.run(
            [compiler, *options, "-x", "c", "-", "-o", library, "-lm"],
            input=caller,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        if done.returncode:
            cause = next((line for line in done.stderr.splitlines() if "error" in line), done.stderr[:200])
            raise InputError(f"Cannot compile '{path}': {cause}")
        function = ctypes.CDLL(library).symevidence_call
    function.restype = ctypes.c_double
    return Foreign(dict.fromkeys(names, True), lambda values: function(_doubles([values[name] for name in names])))


def _in_r(path: Path, name: str) -> Foreign:
    settings = {"SYMEVIDENCE_FILE": str(path.resolve()), "SYMEVIDENCE_FUNCTION": name, "SYMEVIDENCE_R": _R_SERVER}
    process = subprocess.Popen(
        [program_for("r"), "-e", "eval(parse(text=Sys.getenv('SYMEVIDENCE_R')))"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | settings,
    )
    watcher = workers.guard(process.pid)

    def reply() -> tuple[str, str]:
        for line in process.stdout or ():
            if (text := line.decode(errors="replace")).startswith(_MARK):
                return text.removeprefix(_MARK).strip().partition(" ")[::2]
        watcher.kill()
        os._exit(process.wait())  # this worker ends with R, and is started afresh

    kind, text = reply()
    if kind == "missing":
        raise InputError(f"'{path}' has no function '{name}'.{suggestion(name, text.split())}")
    if kind == "error":
        raise InputError(f"Cannot read '{path}': {text}")
    words = text.split()
    places = {word.rstrip("="): place for place, word in enumerate(words, 1)}

    def call(values: dict[str, float]) -> Any:
        assert process.stdin
        process.stdin.write(bytes(_doubles([len(values), *values.values(), *(places[key] for key in values)])))
        process.stdin.flush()
        kind, text = reply()
        if kind == "error":
            raise RError(text)
        return text if kind == "other" else math.nan if text == "NA" else float.fromhex(text)

    return Foreign({word.rstrip("="): not word.endswith("=") for word in words if word != "..."}, call)
