"""`nlgkit train prepositions`."""

from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import say


def command(
    pairs: Annotated[
        list[Path],
        typer.Argument(help="JSON Lines with `subject_box`, `predicate` and `object_box`."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model, an .npz file.")],
    test: Annotated[Path | None, typer.Option(help="Other pairs, to report accuracy on.")] = None,
) -> None:
    """Fit the preposition functions to labelled pairs of boxes."""
    from nlgkit.formats.files import refuse_overwrite
    from nlgkit.frontend.vision.prepositions.boxes import save_model
    from nlgkit.frontend.vision.prepositions.training import accuracy, read_examples, train

    refuse_overwrite(output, [*pairs, test])
    examples = read_examples(pairs)
    held_out = read_examples([test]) if test else None
    model = train(examples)
    save_model(model, output)
    if held_out:
        marks = accuracy(model, held_out)
        marks["all"] = (sum(right for right, _ in marks.values()), len(held_out.groups))
        print(f"{'group':<8} {'pairs':>6} {'right':>6}")
        for group, (right, total) in marks.items():
            print(f"{group:<8} {total:>6,} {right / total:>6.1%}")
    say(f"Learnt from {len(examples.groups):,} pairs.")
    say(f"Wrote {output}. Use it with --prepositions {output}")
