"""The `nlgkit train` commands, a function each. Each imports what it trains only when it runs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nlgkit.cli.common import PluginOption, finish, progress, say
from nlgkit.cli.photo_options import with_photo_options, with_running_options
from nlgkit.errors import Failure, InputError, UsageError
from nlgkit.formats.files import refuse_overwrite
from nlgkit.formats.given import split_options
from nlgkit.frontend.settings import Settings, own_models
from nlgkit.progress import Progress
from nlgkit.scene import Scene

if TYPE_CHECKING:
    from nlgkit.frontend.evidence import Evidence

OutputOption = Annotated[Path, typer.Option("--output", "-o", help="The model, an .npz file.")]
NounOption = Annotated[
    list[str] | None, typer.Option("--noun", help="Learn this in place of ours. May be repeated.")
]
RootOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where to look for pictures that are not beside their index."),
]
FeaturesOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Keep the pictures' features here, for the next run."),
]
NetworksOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Take the networks' weights from here; download nothing."),
]


def _wrote(output: Path, flag: str) -> None:
    say(f"Wrote {output}. Use it with {flag}{output}")


# For generators and metrics.


def lm(
    corpora: Annotated[
        list[Path],
        typer.Argument(metavar="TEXT...", help="A sentence or a paragraph a line, or references."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The ARPA file; gzipped if it ends in .gz.")
    ],
    order: Annotated[int, typer.Option(help="The length of the longest n-grams, 2 to 6.")] = 3,
    min_count: Annotated[
        int, typer.Option(help="Leave out the words and n-grams that are seen fewer times.")
    ] = 1,
) -> None:
    """Estimate a modified Kneser-Ney language model, for glue and compose."""
    from nlgkit.lm import train

    with progress() as report:
        done = train(corpora, output, order=order, min_count=min_count, progress=report)
    say(f"Read {done.sentences:,} sentences, {done.words:,} words.")
    for n, (count, discounts) in enumerate(zip(done.ngrams, done.discounts, strict=True), 1):
        note = " (fallback: too little text to estimate them)" if n in done.fallback_orders else ""
        say(f"{n}-grams: {count:,}; discounts {', '.join(f'{d:.2f}' for d in discounts)}{note}")
    _wrote(output, "-g glue:model=")


def captions(
    corpora: Annotated[
        list[Path], typer.Argument(metavar="TEXT...", help="A caption a line, or references.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The table to write, as JSON.")],
) -> None:
    """Mine captions for what people mention and how they word it, for caption and compose."""
    from nlgkit.discourse.mining import train

    with progress() as report:
        usage = train(corpora, output, progress=report)
    pairs = [pair for row in usage.pairs.values() for pair in row.values()]
    verbs = sum(len(pair.verbs) for pair in pairs)
    say(f"Found {len(usage.nouns):,} nouns, {len(pairs):,} pairs and {verbs:,} usual verbs.")
    _wrote(output, "-g compose:usage=")


def phrases(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="TRIPLES...", help="Files of facts, or folders of WebNLG's XML."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The phrases file, in TOML.")],
    refs: Annotated[
        list[Path] | None,
        typer.Option(help="Texts for the triples, where they carry none. May be repeated."),
    ] = None,
    plugin: PluginOption = None,
) -> None:
    """Learn how predicates are worded, for every realizer."""
    from nlgkit.facts import save_phrases
    from nlgkit.facts.learning import learn_phrases
    from nlgkit.facts.learning.summary import summary
    from nlgkit.formats.webnlg import xml_files

    if refs and len(data) > 1:
        raise UsageError("--refs goes with one file of triples, so that its ids are clear")
    within = [file for path in data for file in xml_files(split_options(path)[0])]
    refuse_overwrite(output, [*data, *within, *(refs or ()), *(plugin or ())])
    pairs = [pair for path in data for pair in _pairs(path, refs or [], plugin or [])]
    with progress() as report:
        phrases = learn_phrases(pairs, progress=report)
    save_phrases(phrases, output)
    say(f"Items: {len(pairs):,}; texts: {sum(len(texts) for _, texts in pairs):,}.")
    for line in summary(phrases):
        say(line)
    _wrote(output, "-g compose:phrases=")


def _pairs(
    path: Path, refs: list[Path], plugins: list[Path]
) -> Iterator[tuple[Scene, tuple[str, ...]]]:
    from nlgkit.eval.inputs.aligning import gather
    from nlgkit.formats.ids import align, some
    from nlgkit.formats.readings import together
    from nlgkit.plugin.registry import Registry

    with together():
        truth, _ = gather(Registry(plugins), refs or None, path, None, strict=False)
    if truth.references is None or truth.scenes is None:
        raise InputError("holds no texts to learn from; give them with --refs", path)
    scenes = [scene for scene in truth.scenes.values.values() if isinstance(scene, Scene)]
    texts = align((scene.id for scene in scenes), truth.references)
    if missing := [scene.id for scene in scenes if not texts.get(scene.id)]:
        say(f"Warning: {path}: these items have no text, and are left out: {some(missing)}")
    return ((scene, texts[scene.id]) for scene in scenes if texts.get(scene.id))


def synonyms(
    wordnet: Annotated[
        Path, typer.Argument(help="A folder of WordNet's database files, such as data.noun.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The table: JSON, compressed if it ends in .gz.")
    ],
) -> None:
    """Build a synonym table from WordNet. Give it to score or compare with --synonyms."""
    from nlgkit.eval.synonyms import train_synonyms

    refuse_overwrite(output, wordnet.glob("*"))
    groups, forms = train_synonyms(wordnet, output)
    say(f"Wrote {groups:,} groups of synonyms and {forms:,} inflected forms to {output}.")


# For the front end.


def priors(
    captions: Annotated[list[Path], typer.Argument(help="Text to parse, a sentence a line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The tables, a JSON file.")],
    text: Annotated[
        list[Path] | None,
        typer.Option(help="More text to count exact strings in, unparsed. May be repeated."),
    ] = None,
    counts: Annotated[
        Path | None,
        typer.Option(help="Your own exact-string counts: a string, a tab and a count a line."),
    ] = None,
) -> None:
    """Mine the CRF's text potentials, and list each noun's commonest adjectives."""
    from nlgkit.frontend.crf.priors import save_tables
    from nlgkit.frontend.training.priors import mine

    if text and counts:
        raise UsageError("--counts takes the place of counting strings, so --text would be unused")
    refuse_overwrite(output, [*captions, *(text or []), counts])
    with progress() as report:
        tables = mine(captions, texts=text or [], count_table=counts, progress=report)
    save_tables(tables, output)
    rows = sorted(tables.adjectives.most_common(), key=lambda row: row[0][0])
    for noun, words in groupby(rows, key=lambda row: row[0][0]):
        print(f"{noun}: " + ", ".join(f"{word} {count}" for (_, word), count in words))
    for name, found in (("Parsed", tables.parsed), ("Exact strings", tables.strings)):
        say(
            f"{name}: {found.modifiers.total():,} modifiers, {found.relations.total():,} relations."
        )
    say(f"Share of the parsed counts: {tables.mix.modifiers:.2f} and {tables.mix.relations:.2f}.")
    _wrote(output, "--priors ")


@with_photo_options
def crf(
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
    captioned: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR",
            help="Learn the concepts' weights from these `images/` and `references.jsonl`. "
            "May be repeated.",
        ),
    ] = None,
    plugin: PluginOption = None,
    settings: Settings,
) -> None:
    """Learn the CRF's weights from labelled photos, and show what each kind of term earns."""
    from nlgkit.formats.ids import Keyed, align, told
    from nlgkit.formats.texts import read_references
    from nlgkit.frontend.crf.energy import save_weights
    from nlgkit.frontend.crf.labeller import Labeller
    from nlgkit.frontend.crf.priors import load_priors
    from nlgkit.frontend.training.concept_weights import learn_concepts
    from nlgkit.frontend.training.crf import find_labels, learn, read_labels

    boxes = folder / "boxes.jsonl"
    labels = labels or find_labels(folder)
    references = {each: each / "references.jsonl" for each in captioned or ()}
    refuse_overwrite(output, [labels, boxes, *references.values(), *own_models(settings)])
    captions = {each: told(read_references(path)) for each, path in references.items()}
    failures: list[Failure] = []
    truths = Keyed(read_labels(labels, boxes), source=str(labels))
    priors = load_priors(settings.priors)
    with progress() as report:
        # The labels are of the paper's nodes, so its weights are learnt without the others.
        is_ours = settings.front_end == "default"
        paper = replace(settings, front_end="babytalk", concepts=None) if is_ours else settings
        seen = _evidence(folder, paper, plugin, report, failures)
        photos = [(seen[id], truth) for id, truth in align(seen, truths).items()]
        if not photos:
            raise InputError(f"labels none of the photos in {folder / 'images'}", labels)
        learnt = learn(photos, priors, report)
        labeller, described = Labeller.of(settings), []
        for each, texts in captions.items():
            seen = _evidence(each, settings, plugin, report, failures)
            described += [
                (labeller.potentials(seen[id]), t) for id, t in align(seen, texts).items()
            ]
        all_weights, tallies = learn_concepts(described, learnt.weights, report)
    save_weights(all_weights, output)
    print(f"{'':<25}{'objects':>10}{'modifiers':>10}{'relations':>10}{'score':>10}")
    for name, parts in learnt.ablation.items():
        print(f"{name:<25}" + "".join(f"{part:>10.3f}" for part in (*parts, parts.sum())))
    if tallies:
        print(f"\n{'':<25}{'beta':>10}{'gamma':>10}{'stated':>10}{'captioned':>10}")
    for kind, counts in tallies.items():
        print(
            f"{kind:<25}" + "".join(f"{value:>10g}" for value in (*all_weights.of(kind), *counts))
        )
    own = asdict(learnt.weights).items()
    weights = ", ".join(f"{name} {value:g}" for name, value in own if name != "concepts")
    say(f"Learnt from {len(photos):,} photos: {weights}.")
    _wrote(output, "--crf ")
    finish(failures)


def _evidence(
    folder: Path,
    settings: Settings,
    plugins: list[Path] | None,
    report: Progress,
    failures: list[Failure],
) -> dict[str, Evidence]:
    from nlgkit.frontend.runner import gather
    from nlgkit.plugin.front_ends import choose
    from nlgkit.plugin.registry import Registry

    found = {}
    for seen in gather(
        [folder / "images"], choose(Registry(plugins, settings), settings), settings, report
    ):
        if isinstance(seen, Failure):
            failures.append(seen)
        elif isinstance(seen.evidence, Scene):
            raise UsageError(
                f"{settings.front_end} writes whole scenes, so it has no use for a CRF"
            )
        else:
            found[seen.id] = seen.evidence
    return found


@with_running_options
def concepts(
    captions: Annotated[
        list[Path] | None, typer.Argument(metavar="[TEXT]...", help="Captions to mine for words.")
    ] = None,
    *,
    output: OutputOption,
    words: Annotated[
        list[str] | None,
        typer.Option(
            "--word",
            metavar="WORD",
            help="forklift, welding, or setting:warehouse, subtype:forklift:truck, "
            "action:barking:dog, garment:apron, verb:driving:person:forklift. May be repeated.",
        ),
    ] = None,
    word_file: Annotated[
        Path | None, typer.Option("--words", metavar="FILE", help="The same, one a line.")
    ] = None,
    photos: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="Photos to learn from, with no labels. May be repeated."),
    ] = None,
    base: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Add to this model, not to ours.")
    ] = None,
    alone: Annotated[bool, typer.Option("--alone", help="Keep none of the model's words.")] = False,
    listing: Annotated[
        Path | None, typer.Option("--list", metavar="FILE", help="Write the words here, too.")
    ] = None,
    teacher: Annotated[
        str | None, typer.Option(metavar="NAME", help="A model like SigLIP.  [default: SigLIP]")
    ] = None,
    networks: NetworksOption = None,
    settings: Settings,
) -> None:
    """Teach the front end more nouns, actions and settings, without labels. Extra `neural`."""
    from nlgkit.frontend.model_files import save_arrays
    from nlgkit.frontend.training import concepts as training
    from nlgkit.frontend.training.student import Teacher
    from nlgkit.frontend.training.word_lists import parse_concept, read_concepts, save_list
    from nlgkit.frontend.vision.student import Student

    if not (captions or words or word_file or photos):
        raise UsageError("give captions to mine, --word, --words or --photos")
    within = [file for folder in photos or () for file in folder.rglob("*")]
    inputs = [*(captions or ()), word_file, base, *within]
    refuse_overwrite(output, [*inputs, listing])
    refuse_overwrite(listing, inputs)
    asked = [*map(parse_concept, words or ()), *(read_concepts(word_file) if word_file else ())]
    if word_file and not asked:
        raise InputError("holds no words", word_file)
    known = Student.load(base)
    with progress() as report:
        tutor = Teacher.named(teacher, settings, report)
        chosen = training.choose_words(known.words, captions or [], asked, alone, report)
        own = replace(settings, networks=networks)
        student = training.teach(known, chosen, tutor, photos or [], alone, own, report)
        student = training.with_kin(student, asked, tutor)
    save_arrays(output, "concepts", student.arrays())
    if listing:
        save_list(student.words.uses, listing)
    names = {concept.word for concept in asked}
    for concept in student.words.uses:
        if concept.word in names and (concept in asked or concept not in known.words.uses):
            old = " (known already)" * (concept in known.words.uses and not alone)
            print(":".join(filter(None, concept)) + old)
    kinds = Counter(kind for kind, _ in {concept[:2] for concept in student.words.uses})
    say(
        "It knows " + ", ".join(f"{count:,} {kind}s" for kind, count in sorted(kinds.items())) + "."
    )
    _wrote(output, "--concepts ")


def prepositions(
    pairs: Annotated[
        list[Path],
        typer.Argument(help="JSON Lines with `subject_box`, `predicate` and `object_box`."),
    ],
    output: OutputOption,
    test: Annotated[Path | None, typer.Option(help="Other pairs, to report accuracy on.")] = None,
) -> None:
    """Fit the preposition functions to labelled pairs of boxes."""
    from nlgkit.frontend.model_files import save_arrays
    from nlgkit.frontend.training.prepositions import accuracy, read_pairs, train_box_model

    refuse_overwrite(output, [*pairs, test])
    examples = read_pairs(pairs)
    held_out = read_pairs([test]) if test else None
    model = train_box_model(examples)
    save_arrays(output, "prepositions", model.arrays())
    if held_out:
        marks = accuracy(model, held_out)
        marks["all"] = (sum(right for right, _ in marks.values()), len(held_out.groups))
        print(f"{'group':<8} {'pairs':>6} {'right':>6}")
        for group, (right, total) in marks.items():
            print(f"{group:<8} {total:>6,} {right / total:>6.1%}")
    say(f"Learnt from {len(examples.groups):,} pairs.")
    _wrote(output, "--prepositions ")


def things(
    sets: Annotated[
        list[Path],
        typer.Argument(
            metavar="SET...",
            help="Folders of photos, each with a boxes.jsonl. The first is the one to imitate.",
        ),
    ],
    output: OutputOption,
    networks: NetworksOption = None,
) -> None:
    """Learn which of DETR's detections to believe."""
    from nlgkit.frontend.model_files import save_arrays
    from nlgkit.frontend.training.things import read_examples, train_judge
    from nlgkit.models.runtime import Runtime

    refuse_overwrite(output, [file for folder in sets for file in folder.rglob("*")])
    with progress() as report:
        examples = read_examples(sets, Runtime(weights=networks, progress=report), report)
    save_arrays(output, "things", train_judge(examples).arrays())
    say(f"Learnt from {len(examples):,} photos.")
    _wrote(output, "--things ")


def stuff(
    data: Annotated[
        list[Path], typer.Argument(help="Folders with masks, and with boxes or captions.")
    ],
    output: OutputOption,
    nouns: NounOption = None,
    features: FeaturesOption = None,
    networks: NetworksOption = None,
) -> None:
    """Train linear SVMs for stuff, such as sky and grass, and print their held-out accuracy."""
    from nlgkit.frontend.training.heads import train_stuff

    train = partial(train_stuff, data, nouns=nouns)
    _train_head("stuff", train, data, output, features, networks)


def objects(
    data: Annotated[list[Path], typer.Argument(help="Index files, and folders of negatives.")],
    output: OutputOption,
    nouns: NounOption = None,
    root: RootOption = None,
    features: FeaturesOption = None,
    networks: NetworksOption = None,
) -> None:
    """Train heads for objects that the detector lacks, and print their held-out accuracy."""
    from nlgkit.frontend.training.heads import train_objects

    train = partial(train_objects, data, nouns=nouns, root=root)
    _train_head("objects", train, data, output, features, networks)


def attributes(
    data: Annotated[
        list[Path], typer.Argument(help="Index files, and folders with boxes and captions.")
    ],
    output: OutputOption,
    words: Annotated[
        list[str] | None,
        typer.Option("--word", help="Learn this in place of our 21. May be repeated."),
    ] = None,
    root: RootOption = None,
    features: FeaturesOption = None,
    networks: NetworksOption = None,
) -> None:
    """Train an RBF SVM for each attribute word, and print its held-out accuracy."""
    from nlgkit.frontend.training.attributes import train_attributes

    train = partial(train_attributes, data, words=words, root=root)
    _train_head("attributes", train, data, output, features, networks)


def places(
    data: Annotated[
        list[Path], typer.Argument(help="Folders whose captions or paths name places.")
    ],
    output: OutputOption,
    nouns: NounOption = None,
    features: FeaturesOption = None,
    networks: NetworksOption = None,
) -> None:
    """Train the scene node, and print its held-out accuracy."""
    from nlgkit.frontend.training.heads import train_places

    train = partial(train_places, data, nouns=nouns)
    _train_head("places", train, data, output, features, networks)


def _train_head(
    kind: str,
    train: Callable[..., tuple[Any, Any]],
    data: Sequence[Path],
    output: Path,
    features: Path | None,
    networks: Path | None,
) -> None:
    """Train on DINOv2 features, write the model, and print its held-out accuracy."""
    from nlgkit.frontend.model_files import save_arrays
    from nlgkit.frontend.training.held_out import accuracy_table
    from nlgkit.frontend.training.pictures import Extractor

    refuse_overwrite(output, [*data, *(file for path in data for file in path.rglob("*"))])
    with progress() as report:
        model, scores = train(Extractor(features, networks, report))
    save_arrays(output, kind, model.arrays())
    print(accuracy_table(scores))
    _wrote(output, f"--{kind} ")


_FRONT_END = (priors, crf, prepositions, things, stuff, objects, attributes, places, concepts)
COMMANDS = (lm, captions, phrases, synonyms, *_FRONT_END)
