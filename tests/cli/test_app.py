import json
import signal
import subprocess
import sys

import pytest

from nlgkit.cli import plugins, train
from nlgkit.cli.app import _COMMANDS

NLGKIT = [sys.executable, "-m", "nlgkit"]
TRIPLE = "<<white,cloud>,in,<blue,sky>>\n"
EVERY_COMMAND = [
    *_COMMANDS,
    *(f"plugins {command.__name__.rstrip('_')}" for command in plugins.COMMANDS),
    *(f"train {command.__name__}" for command in train.COMMANDS),
]

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.mark.parametrize("command", EVERY_COMMAND)
def test_every_command_has_help(cli, command):
    result = cli(*command.split(), "--help")
    assert result.status == 0
    assert result.out.startswith(f"Usage: nlgkit {command} ")


@pytest.mark.parametrize(
    ("generator", "unloaded"),
    [("glue", set()), ("compose", set()), ("template", {"numpy", "rich", "nltk", "simplenlg"})],
)
def test_text_work_loads_no_vision_library(generator, unloaded):
    arguments = [sys.executable, "-X", "importtime", *NLGKIT[1:], "generate", "-", "-g", generator]
    done = subprocess.run(arguments, input=TRIPLE, capture_output=True, text=True, check=True)
    assert "white cloud" in json.loads(done.stdout)["text"]
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "pluggy" in loaded
    assert not loaded & {"cv2", "onnxruntime", "sklearn", "PIL", *unloaded}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("generate missing.txt", "missing.txt: no such file"),
        ("describe missing.jpg", "missing.jpg: no such file"),
        ("describe bad.txt", "bad.txt: "),
        ("generate good.txt -g templte", "Did you mean 'template'"),
        ("generate good.txt -g glue:max_word=1", "Did you mean 'max_words'"),
        ("generate bad.txt -g triples -o kept.jsonl", "bad.txt, line 2, column 7: expected"),
        ("generate empty.txt -g triples", "empty.txt: holds no scenes"),
        ("generate good.txt -o good.txt", "also an input"),
        ("generate good.txt -o good.txt/out", "cannot be written"),
        ("generate good.txt -g GLUE", "Did you mean 'glue'"),
        ("generate good.txt -g glue:model=~nobody-at-all/a", "~nobody-at-all/a: cannot read"),
        ("generate good.txt --plugin none.py", "none.py: no such plugin file"),
    ],
)
def test_a_wrong_call_gets_one_line_and_loses_nothing(
    cli, tmp_path, monkeypatch, arguments, message
):
    files = {
        "good.txt": TRIPLE,
        "bad.txt": TRIPLE + "<<cow>>",
        "kept.jsonl": "old",
        "empty.txt": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    result = cli(*arguments.split())
    said = [line for line in result.err.splitlines() if not line.startswith("Read ")]
    assert (result.status, result.out, len(said)) == (2, "", 1)
    assert message in result.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


@pytest.fixture
def running(tmp_path):
    """A `generate` that has written its first line, and has many more to write."""
    (tmp_path / "many.txt").write_text(TRIPLE * 100_000)
    with subprocess.Popen(
        [*NLGKIT, "generate", tmp_path / "many.txt", "-g", "triples"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A shell's background jobs inherit a deaf ear for Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        yield process


@linux
def test_a_closed_pipe_ends_quietly(running):
    running.stdout.close()
    assert (running.stderr.read(), running.wait()) == (b"", 141)


@linux
def test_ctrl_c_ends_without_a_traceback(running):
    running.send_signal(signal.SIGINT)
    [said] = running.communicate()[1].splitlines()
    assert (said[:11], running.returncode) == (b"Interrupted", 130)


@linux
def test_a_full_disk_under_standard_output():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run([*NLGKIT, "plugins", "list"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"Error: No space left on device\n")


@pytest.mark.parametrize(
    "spec",
    [
        "llm:examples=run/items.csv:id=id",
        'llm:examples="run/items.csv:id=id,text=text"',
        "glue:planner=caption:usage=run/items.csv",
        'mine:files="other.csv,run/items.csv"',
    ],
)
def test_no_file_in_a_generators_options_is_overwritten(cli, tmp_path, monkeypatch, spec):
    monkeypatch.chdir(tmp_path)
    cli("compare", "-", "-g", "triples", "-o", "run", stdin=TRIPLE)
    before = (tmp_path / "run/items.csv").read_bytes()
    generated = cli("generate", "-", "-g", spec, "-o", "run/items.csv", stdin=TRIPLE)
    assert "also an input" in generated.err
    compared = cli("compare", "-", "-g", "glue", "-g", spec, "-o", "run", stdin=TRIPLE)
    assert "the new run would replace it" in compared.err
    assert (tmp_path / "run/items.csv").read_bytes() == before


@pytest.mark.parametrize("name", ["facts.xml", "photo.JPG", "opener.j2"])
def test_generate_overwrites_no_input_inside_a_folder(cli, tmp_path, name):
    (tmp_path / name).write_text("mine")
    source = ["-", "-g", f"template:templates={tmp_path}"] if name.endswith(".j2") else [tmp_path]
    result = cli("generate", *source, "-o", tmp_path / name, stdin=TRIPLE)
    assert (result.status, (tmp_path / name).read_text()) == (2, "mine")
    assert "also an input" in result.err


@linux
@pytest.mark.parametrize(("closed", "status"), [(">&-", 0), ("<&-", 2)])
def test_a_stream_may_be_closed_from_the_start(closed, status):
    command = ["sh", "-c", f'"$@" {closed}', "sh", *NLGKIT, "generate", "-", "-g", "triples"]
    done = subprocess.run(command, input=TRIPLE, capture_output=True, text=True, check=False)
    assert done.returncode == status
    assert "Error:" not in done.stderr.removeprefix("Error: standard input")
