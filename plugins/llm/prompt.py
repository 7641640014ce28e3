"""The prompt for a scene, from a Jinja template that runs in the sandbox, after any examples."""

from __future__ import annotations

import traceback
from collections import Counter
from importlib import import_module
from pathlib import Path

import jinja2
from jinja2.meta import find_undeclared_variables
from jinja2.sandbox import ImmutableSandboxedEnvironment

from nlgkit import InputError, Scene, UsageError, english, facts
from nlgkit.formats import read_text, straighten
from nlgkit.plugins.llm.examples import Examples

_SHIPPED = Path(str(import_module("nlgkit.templates").__file__)).with_name("llm")
BUILT_IN = {"instruction": _SHIPPED / "prompt.j2", "linear": _SHIPPED / "linear.j2"}
VARIABLES = ("triples", "unrelated", "entities", "factual", "scene")

#: The examples' prompts and texts in turn, and last the scene's own prompt.
Turns = tuple[str, ...]


def messages(turns: Turns) -> list[dict[str, str]]:
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(turns)]


def running_text(turns: Turns, *, open_ended: bool) -> str:
    """For a model without a chat template. A text follows on a new line, or after a colon."""
    text = ""
    for prompt, reply in zip(turns[:-1:2], turns[1::2], strict=True):
        text += prompt + (" " if prompt.endswith(":") else "\n") + f"{reply}\n\n"
    # A template that ends in a colon or a special token has made its own opening.
    return text + turns[-1] + "\n" * (open_ended and not turns[-1].endswith((":", ">", "]")))


class Conversation:
    def __init__(
        self, prompt: Path | None, examples: Path | None, references: Path | None, shots: int
    ) -> None:
        if references and not examples:
            raise UsageError("example_refs goes with examples, the file of their triples")
        self._prompt = Prompt(prompt)
        self._examples = Examples(examples, references, shots) if examples else None

    def turns(self, scene: Scene) -> Turns:
        shown = self._examples.like(scene) if self._examples else ()
        earlier = (turn for other, text in shown for turn in (self._prompt.render(other), text))
        return (*earlier, self._prompt.render(scene))


class Prompt:
    def __init__(self, path: Path | None) -> None:
        self._path = Path(path or "instruction")
        if str(self._path) in BUILT_IN and not (path and self._path.is_file()):
            self._path = BUILT_IN[str(self._path)]
        jinja = ImmutableSandboxedEnvironment(
            undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        try:
            parsed = jinja.parse(straighten(read_text(self._path)))
            self._template = jinja.from_string(parsed)
        except jinja2.TemplateSyntaxError as error:
            raise InputError(str(error.message), self._path, f"line {error.lineno}") from None
        used = find_undeclared_variables(parsed)
        if strange := sorted(used - set(VARIABLES)):
            cause = f"there is no variable {strange[0]!r}; there are {', '.join(VARIABLES)}"
            raise InputError(cause, self._path)
        if not used - {"factual"}:
            cause = "every scene would get the same prompt; use {{ triples }} or {{ scene }}"
            raise InputError(cause, self._path)

    def render(self, scene: Scene) -> str:
        names = _names(scene)
        try:
            return self._template.render(
                triples=[
                    (
                        names[r.subject],
                        " ".join(facts.predicate_words(r.predicate)),
                        names[r.object],
                    )
                    for r in scene.relations
                ],
                unrelated=[names[entity.id] for entity in scene.unrelated()],
                entities=list(names.values()),
                factual=facts.is_factual(scene),
                scene=scene,
            ).strip()
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f"line {frame.lineno}" for frame in frames if frame.filename == "<template>"]
            raise InputError(str(error), self._path, lines[-1] if lines else None) from error


def _names(scene: Scene) -> dict[str, str]:
    """Each entity's words by its id; two that would read alike become `first dog`, `second dog`."""
    plain = {e.id: english.modified(facts.display(e), e.modifiers) for e in scene.entities}
    uses = Counter(plain.values())
    met: Counter[str] = Counter()
    names = {}
    for entity in scene.entities:
        words = plain[entity.id]
        met[words] += 1
        if uses[words] > 1:
            common = entity.kind in ("thing", "stuff")
            words = f"{english.ordinal(met[words])} {words}" if common else entity.noun
        names[entity.id] = f"{words} ({entity.action})" if entity.action else words
    return names
