import json
import subprocess
import sys

import pytest

import nlgkit
from nlgkit.plugin.registry import Registry

TRIPLES = "<cow>\n<bomb>\n<dog>\n"


def generator(body="return scene.entities[0].noun", name="mine", hook="nlgkit_generators"):
    return f"""
import sys
import nlgkit

class Mine(nlgkit.Generator):
    name = {name!r}

    def generate(self, scene):
        bomb = scene.entities and scene.entities[0].noun == "bomb"
        {body}

@nlgkit.hookimpl
def {hook}():
    return [Mine]
"""


@pytest.fixture
def plugin(tmp_path):
    def write(source):
        (tmp_path / "mine.py").write_text(source)
        return tmp_path / "mine.py"

    return write


def texts(result):
    return [json.loads(line)["text"] for line in result.out.splitlines()]


def test_what_a_plugin_prints_stays_out_of_the_results(cli, plugin):
    path = plugin(generator("print('thinking'); return 'ok'"))
    result = cli("generate", "-", "-g", "mine", "--plugin", path, stdin=TRIPLES)
    assert (result.status, texts(result)) == (0, ["ok"] * 3)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0 if bomb else 'ok'", "ZeroDivisionError"),
        ("return None if bomb else 'ok'", "it returned NoneType, not text"),
        ("return sys.exit(3) if bomb else 'ok'", "SystemExit: 3"),
    ],
)
def test_a_fault_on_one_scene_costs_that_scene(cli, plugin, body, message):
    result = cli("generate", "-", "-g", "mine", "--plugin", plugin(generator(body)), stdin=TRIPLES)
    assert (result.status, texts(result)) == (1, ["ok", "", "ok"])
    assert f"mine failed on scene 2: {message}" in result.err
    assert "Traceback" not in result.err


def test_debug_gives_the_traceback(cli, plugin):
    path = plugin(generator("return 1 / 0"))
    result = cli("generate", "-", "-g", "mine", "--plugin", path, "--debug", stdin="<cow>")
    assert "Traceback" in result.err
    assert "mine.py" in result.err


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("x = 1", "no @nlgkit.hookimpl"),
        (generator(hook="nlgkit_generator"), "Did you mean 'nlgkit_generators'"),
        (generator().replace("@nlgkit.hookimpl", ""), "needs the decorator"),
        (generator().replace("generators()", "generators(x)"), "declared in the hookimpl"),
        (generator(name="triples"), "'triples' is already taken by a built-in"),
        (generator(name="a b"), "needs a name without spaces"),
        (generator().replace("[Mine]", "Mine"), "must return a list"),
        (generator().replace("[Mine]", "[Mine()]"), "not a subclass"),
        (generator().replace("[Mine]", "1 / 0"), "ZeroDivisionError"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_bad_plugin_is_named_and_the_other_systems_finish(cli, plugin, tmp_path, source, message):
    run = tmp_path / "run"
    arguments = "compare", "-", "-g", "triples", "-o", run, "--plugin", plugin(source)
    result = cli(*arguments, stdin="<cow>")
    assert result.status == 1
    assert "mine.py" in result.err
    assert message in result.err
    assert json.loads((run / "outputs/triples.jsonl").read_text())["text"] == "cow"


def test_a_broken_generator_that_was_asked_for_does_not_stop_the_rest(cli, plugin, tmp_path):
    arguments = "-g", "mine", "-g", "triples", "--plugin", plugin("import no_such_module")
    result = cli("compare", "-", *arguments, "-o", tmp_path / "run", stdin="<cow>")
    assert result.status == 1
    assert (tmp_path / "run/outputs/triples.jsonl").exists()


def test_batches_keep_their_order_and_lose_only_the_scene_at_fault():
    sizes = []

    class Batched(nlgkit.Generator):
        name = "batched"
        batch_size = 2

        def generate_batch(self, scenes):
            sizes.append(len(scenes))
            return [{"cow": "moo", "dog": "woof"}[scene.entities[0].noun] for scene in scenes]

    outputs = nlgkit.generate(TRIPLES, Batched())
    assert [(o.text, bool(o.failure)) for o in outputs] == [
        ("moo", False),
        ("", True),
        ("woof", False),
    ]
    assert sizes == [2, 1, 1, 1]


def test_a_reader_takes_files_by_suffix(cli, plugin, tmp_path):
    path = plugin("""
import nlgkit

class Nouns(nlgkit.Reader):
    name = "nouns"
    suffixes = [".nouns"]

    def read(self, path):
        for noun in path.read_text().split():
            yield nlgkit.Scene(noun, [nlgkit.Entity("e1", noun)] if noun != "bomb" else 1 / 0)

@nlgkit.hookimpl
def nlgkit_readers():
    return [Nouns]
""")
    data = tmp_path / "farm.NOUNS"
    data.write_text("cow dog")
    assert texts(cli("generate", data, "-g", "triples", "--plugin", path)) == ["cow", "dog"]
    data.write_text("bomb")
    result = cli("generate", data, "-g", "triples", "--plugin", path)
    assert result.status == 2
    assert "the reader nouns failed: ZeroDivisionError" in result.err


def test_list_shows_origins_and_options(cli, plugin):
    path = plugin(generator())
    result = cli("plugins", "list", "--plugin", path)
    assert result.status == 0
    for part in (f"mine  [{path}]", "glue  [built in]", "max_words: int = ", "bleu-1", "webnlg"):
        assert part in result.out


@pytest.mark.parametrize("name", Registry().default_generators())
def test_the_built_ins_pass_the_check(cli, name):
    result = cli("plugins", "check", name)
    assert (result.status, result.err) == (0, "")


@pytest.mark.parametrize(
    ("body", "check"),
    [
        ("return scene.entities[0].noun", "an empty scene"),
        ("import os; return os.urandom(8).hex()", "the same text twice"),
        ("return 'ok' if len(scene.entities) < 9 else ''", "a crowd"),
    ],
)
def test_the_check_finds_faults(cli, plugin, body, check):
    result = cli("plugins", "check", "mine", "--plugin", plugin(generator(body)))
    assert result.status == 1
    assert f"FAILED  {check}" in result.out


def test_a_new_package_passes_its_own_tests(cli, tmp_path):
    folder = tmp_path / "package"
    assert cli("plugins", "new", "my-rules", "-o", folder).status == 0
    tests = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=folder, capture_output=True, text=True
    )
    assert "11 passed" in tests.stdout
    assert "already exists" in cli("plugins", "new", "my-rules", "-o", folder).err


@pytest.mark.parametrize("kind", ["realizer", "planner", "metric", "reader", "front-end"])
def test_a_new_plugin_of_any_kind_passes_its_check(cli, tmp_path, kind):
    assert cli("plugins", "new", "mine", "--kind", kind, "-o", tmp_path / "p").status == 0
    sample = ["--file", tmp_path / "p/tests/sample.mine"] * (kind == "reader")
    result = cli("plugins", "check", "mine", "--plugin", tmp_path / "p/nlgkit_mine.py", *sample)
    assert (result.status, result.out.count("ok  ") > 2) == (0, True), result.err


@pytest.mark.parametrize(
    ("base", "hook", "body", "check"),
    [
        ("Metric", "metrics", "def score(self, text, item): return 1 / len(text)", "empty texts"),
        ("Planner", "planners", "def plan(self, scene, phrases): return None", "a crowd"),
        ("Reader", "readers", "def recognizes(self, path): return True", "it leaves other files"),
    ],
)
def test_the_check_finds_faults_in_every_kind(cli, plugin, base, hook, body, check):
    path = plugin(f"""
import nlgkit

class Mine(nlgkit.{base}):
    name, suffixes = "mine", [".mine"]
    def read(self, path): return []
    {body}

@nlgkit.hookimpl
def nlgkit_{hook}(): return [Mine]
""")
    result = cli("plugins", "check", "mine", "--plugin", path)
    assert (result.status, f"FAILED  {check}" in result.out) == (1, True)


@pytest.mark.parametrize("name", ["../out", "9lives", "glue"])
def test_a_new_package_needs_a_usable_name(cli, tmp_path, name):
    assert cli("plugins", "new", name, "-o", tmp_path / "p").status == 2
    assert not list(tmp_path.iterdir())


def test_a_plugin_may_import_the_files_beside_it(cli, plugin, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "my_rules.py").write_text("WORD = 'moo'")
    path = plugin(generator("import my_rules; return my_rules.WORD"))
    assert texts(cli("generate", "-", "-g", "mine", "--plugin", path, stdin="<cow>")) == ["moo"]


def test_a_name_that_differs_only_in_case_is_taken(plugin):
    registry = Registry(plugin(generator(name="Glue")))
    assert "Glue" not in registry.generators
    assert "already taken" in registry.problems[0].message
