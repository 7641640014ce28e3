"""`nlgkit train crf`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from nlgkit.cli.common import finish, progress, say
from nlgkit.cli.photo_options import with_photo_options
from nlgkit.errors import Failure, InputError
from nlgkit.frontend.settings import Settings, own_models


@with_photo_options
def command(
    folder: Annotated[Path, typer.Argument(help="Holds `images/` and `boxes.jsonl`.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The weights, a JSON file.")],
    labels: Annotated[
        Path | None,
        typer.Option(
            help="The true modifiers and relations. By default the folder's `labels.jsonl`, "
            "or else our model-made labels of 100 PASCAL photos."
        ),
    ] = None,
    *,
    settings: Settings,
) -> None:
    """Learn the CRF's weights from labelled photos, and show what each kind of term earns."""
    from nlgkit.formats.files import refuse_overwrite
    from nlgkit.formats.ids import Keyed, align
    from nlgkit.frontend import Seen, gather
    from nlgkit.frontend.crf.learning import learn
    from nlgkit.frontend.crf.priors import load_priors
    from nlgkit.frontend.crf.truth import find_labels, read_truth
    from nlgkit.frontend.crf.weights import save_weights

    boxes = folder / "boxes.jsonl"
    labels = labels or find_labels(folder)
    refuse_overwrite(output, [labels, boxes, *own_models(settings)])
    truths = Keyed(read_truth(labels, boxes), source=str(labels))
    priors = load_priors(settings.priors)
    with progress() as report:
        results = list(gather([folder / "images"], settings, report))
        seen = {item.id: item.evidence for item in results if isinstance(item, Seen)}
        photos = [(seen[id], truth) for id, truth in align(seen, truths).items()]
        if not photos:
            raise InputError(f"labels none of the photos in {folder / 'images'}", labels)
        learnt = learn(photos, priors, report)
    save_weights(learnt.weights, output)
    print(f"{'':<25}{'objects':>10}{'modifiers':>10}{'relations':>10}{'score':>10}")
    for name, parts in learnt.ablation.items():
        print(f"{name:<25}" + "".join(f"{part:>10.3f}" for part in (*parts, parts.sum())))
    weights = ", ".join(f"{name} {value:g}" for name, value in asdict(learnt.weights).items())
    say(f"Learnt from {len(photos):,} photos: {weights}.")
    say(f"Wrote {output}. Use it with --crf {output}")
    finish(item for item in results if isinstance(item, Failure))
