import io
import os
import socket
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from PIL import Image

from nlgkit import InputError, UsageError
from nlgkit.eval.rating import store
from nlgkit.eval.rating.access import token_for
from nlgkit.eval.rating.app import address, create_app, listen
from nlgkit.eval.runs import folder as runfolder

TOKEN = "a-long-secret"


def task(client, rater="ann", **query):
    return client.get("/api/task", query_string={"rater": rater, **query}).json


def rate(client, unit, score, rater="ann", **request):
    body = {"rater": rater, "key": unit["key"], "score": score}
    return client.post("/api/rating", json=body, **request).status_code


def everything(client, rater):
    return [task(client, rater, position=n) for n in range(5)]


def test_no_system_is_named_and_orders_differ_by_rater(client, folder):
    anns, bobs = everything(client, "ann"), everything(client, "bob")
    assert not any(name in str(anns) for name in ("faithful", "dreamer"))
    assert [t["photo"] for t in anns] != [t["photo"] for t in bobs]
    assert {"zebra" in t["units"][1]["text"] for t in anns + bobs} == {True, False}
    assert everything(create_app(folder).test_client(), " Ann") == anns


def test_a_rater_resumes_after_a_restart_and_corrects(client, folder):
    first = task(client)
    assert [rate(client, unit, 2) for unit in first["units"]] == [200] * 3
    again = create_app(folder).test_client()
    assert (task(again)["position"], task(again, "bob")["position"]) == (1, 0)
    rate(again, first["units"][1], 4)
    assert [unit["score"] for unit in task(again, position=0)["units"]] == [2, 4, 2]
    assert len(store.read(folder)) == 3


def test_the_same_text_from_two_systems_is_rated_once(world):
    world.compare(generators=dict.fromkeys("ab", world.generators[0]), output=world.folder / "run")
    client = create_app(world.folder / "run", sample=4).test_client()
    assert [unit["kind"] for unit in task(client)["units"]] == ["parse", "text"]
    assert task(client)["total"] == 4


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        *(({"score": score}, 400) for score in (0, 5, "3", 2.5, True, None, [])),
        *(({"rater": rater}, 400) for rater in (" ", None, "x" * 61, "\0", "\u200c")),
        ({"key": "stale"}, 409),
        ({"rater": "x" * 20_000}, 413),
    ],
)
def test_a_bad_rating_is_refused(client, folder, changes, status):
    body = {"rater": "ann", "key": task(client)["units"][0]["key"], "score": 3, **changes}
    assert client.post("/api/rating", json=body).status_code == status
    assert not store.read(folder)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
    ],
)
def test_other_sites_are_refused(client, folder, headers):
    assert rate(client, task(client)["units"][0], 3, headers=headers) == 403
    assert client.get("/photo/0", headers=headers).status_code == 403
    assert not store.read(folder)


def test_a_link_may_lead_to_the_page_but_a_form_may_not_rate(client):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert client.get("/", headers=link).status_code == 200
    assert client.post("/api/rating", data={"rater": "ann"}).status_code == 415


def test_without_a_token_only_this_machine_is_served(client):
    assert client.get("/", environ_base={"REMOTE_ADDR": "192.0.2.1"}).status_code == 403


def test_beyond_loopback_there_is_always_a_token():
    assert [token_for(host, None) for host in ("127.0.0.1", "localhost", "::1")] == [None] * 3
    made = {token_for(host, None) for host in ("0.0.0.0", "::", "", "192.0.2.1", "lab")}
    assert [len(token) for token in made] == [24] * 5
    assert address("::1", 80, "a b&") == "http://[::1]:80/?token=a%20b%26"
    with pytest.raises(UsageError, match="at least 8"):
        token_for("0.0.0.0", "")


def test_the_token_opens_everything_and_nothing_opens_without(folder):
    client = create_app(folder, TOKEN).test_client()
    paths = ("/", "/page.js", "/api/task?rater=a", "/photo/0")
    assert {client.get(path).status_code for path in (*paths, "/?token=wrong-é")} == {403}
    assert rate(client, {"key": "x"}, 3) == 403
    assert client.get(f"/?token={TOKEN}").status_code == 302
    assert {client.get(path).status_code for path in paths} == {200}


def test_only_the_runs_own_photos_are_served(world):
    secret = world.folder / "refs.jsonl"
    scenes = [world.scenes[0], replace(world.scenes[1], image=str(secret))]
    world.compare(source=scenes, output=world.folder / "run")
    client = create_app(world.folder / "run").test_client()
    replies = sorted((client.get(f"/photo/{n}") for n in range(2)), key=lambda r: r.status_code)
    assert Image.open(io.BytesIO(replies[0].data)).size == (200, 100)
    assert replies[1].status_code == 404
    for path in (
        "/photo/2",
        "/photo/-1",
        "/photo/../scores.json",
        "/report.html",
        "/ratings.sqlite",
    ):
        assert client.get(path).status_code == 404


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a file name")
def test_a_photo_whose_name_is_not_utf_8_is_shown_and_rated(world):
    photo = (world.folder / "photos/p0.png").rename(world.folder / os.fsdecode(b"caf\xe9.png"))
    scene = replace(world.scenes[0], id=photo.stem, image=str(photo))
    world.compare(source=scene, references=None, output=world.folder / "run")
    client = create_app(world.folder / "run").test_client()
    assert client.get("/photo/0").status_code == rate(client, task(client)["units"][1], 3) == 200
    assert "1 rating by" in runfolder.rebuild_report(world.folder / "run").read_text()


def test_a_taken_port_is_a_clear_error(folder):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(UsageError, match="--port"),
        listen(folder, "127.0.0.1", taken.getsockname()[1]),
    ):
        pass


def test_a_newer_or_damaged_store_is_refused_and_kept(client, folder, world):
    with closing(sqlite3.connect(folder / store.FILE)) as database:
        database.execute("PRAGMA user_version = 9")
    with pytest.raises(InputError, match="format 9 is newer"):
        create_app(folder)
    (folder / store.FILE).write_text("not a database")
    with pytest.raises(InputError, match="cannot be read"):
        world.compare(output=folder)
    assert (folder / store.FILE).read_text() == "not a database"


@pytest.mark.parametrize("name", ["علی\u200cرضا", "क्\u200dष", "Zoë 王"])
def test_a_name_in_any_script_is_kept(client, folder, name):
    assert rate(client, task(client, name)["units"][0], 3, f"\u200f{name}") == 200
    assert [rating.rater for rating in store.read(folder)] == [name.casefold()]


def test_a_photo_that_cannot_be_shown_is_not_rated(world, client, folder):
    shown = task(client)
    for photo in (world.folder / "photos").iterdir():
        photo.write_bytes(b"broken")
    assert rate(client, shown["units"][0], 3) == 409
    assert (task(client)["units"], store.read(folder)) == ([], [])
    Image.new("RGB", (20, 10)).save(world.folder / "photos/p3.png")
    assert task(client)["total"] == 1


def test_raters_cannot_see_the_owners_view(folder):
    for token in (None, TOKEN):
        client = create_app(folder, token).test_client()
        client.get(f"/?token={TOKEN}")
        key, form = client.application.config["OWNER_KEY"], {"rater": "ann", "out": "yes"}
        assert rate(client, task(client)["units"][0], 3) == 200
        assert "ann" in client.get(f"/owner?owner={key}").text
        for path in ("/owner", f"/owner?owner={TOKEN}", f"/owner?token={TOKEN}", "/owner?owner="):
            assert client.get(path).status_code == client.post(path, data=form).status_code == 403
        assert not any(key in client.get(path).text for path in ("/", "/page.js", "/page.css"))
    assert not store.read(folder)[0].left_out


def test_rate_needs_a_run_folder(world, cli):
    result = cli("rate", world.folder)
    assert result.status == 2
    assert "not a run folder" in result.err
    assert not (world.folder / store.FILE).exists()
