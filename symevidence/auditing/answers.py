"""The prover's answers, kept between runs under all that they depend on. A step's place is no part of that."""

import json
from contextlib import suppress
from dataclasses import asdict, replace

from ..derivation import cache
from ..papers.steps import Draft, Step

_PLACE = ("file", "line", "label", "source", "tex")


def moved(answer: Step, draft: Draft) -> Step:
    """The answer to an equal draft, at the place of this one."""
    return replace(answer, **{name: getattr(draft.step, name) for name in _PLACE})


def _question(draft: Draft) -> cache.Question:
    return cache.Question(f"audit {draft.key}")


def recalled(draft: Draft, seconds: float) -> Step | None:
    """What was left open is tried again only if there is more time now."""
    with suppress(Exception):  # whatever is wrong with an entry, the step can still be judged
        if content := cache.stored(_question(draft)):
            record = json.loads(content)
            step = replace(draft.step, **record["answer"])
            if record["seconds"] >= seconds or step.verdict in ("proved", "refuted") and not step.timed_out:
                return step
    return None


def keep(draft: Draft, seconds: float, step: Step) -> None:
    answer = {name: value for name, value in asdict(step).items() if name not in _PLACE}
    cache.keep(_question(draft), json.dumps({"seconds": seconds, "answer": answer}))
