"""The rating page and the three requests that it makes."""

from __future__ import annotations

import unicodedata
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from nlgkit.errors import InputError, NlgkitError
from nlgkit.eval import runfolder
from nlgkit.eval.display import jpeg, pages
from nlgkit.eval.rating import store
from nlgkit.eval.rating.guard import guard
from nlgkit.eval.rating.tasks import Tasks

MAX_NAME = 60
MAX_REQUEST_BYTES = 10_000
PHOTO_SIDE, PHOTO_QUALITY = 1000, 88

_FILES = {
    "/": ("rating/page.html", "text/html"),
    "/page.css": ("rating/page.css", "text/css"),
    "/page.js": ("rating/page.js", "text/javascript"),
}


def create_app(folder: Path, token: str | None = None, sample: int | None = None) -> Flask:
    """The app for one run folder. `sample` limits every rater to the same so many items."""
    tasks = Tasks(runfolder.read(folder), sample)
    store.create(folder)
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    guard(app, token)

    def file() -> Response:
        name, mimetype = _FILES[request.path]
        text = pages().get_template(name).render(scale=store.SCALE, max_name=MAX_NAME)
        return Response(text, mimetype=mimetype)

    for path in _FILES:
        app.get(path)(file)

    @app.get("/api/task")
    def task() -> dict[str, Any]:
        rater = _rater(request.args.get("rater"))
        given = {rating.unit: rating.score for rating in store.read(folder, rater)}
        return tasks.show(rater, given, request.args.get("position", type=int))

    @app.post("/api/rating")
    def rate() -> dict[str, Any]:
        body = request.get_json()
        if not isinstance(body, dict):
            abort(400, "Send a rater, a key and a score.")
        rater, unit, score = _rater(body.get("rater")), str(body.get("key")), body.get("score")
        if type(score) is not int or score not in store.SCALE:
            abort(400, "A score is 1, 2, 3 or 4.")
        if unit not in tasks.units:
            abort(409, "This text is no longer part of the run. Reload the page.")
        store.save(folder, rater, tasks.units[unit], score)
        return {"saved": True}

    @app.get("/photo/<int:number>")
    def photo(number: int) -> Response:
        scene = tasks.items[number].scene if number < len(tasks.items) else None
        if scene is None or scene.image is None:
            abort(404, "The run has no such photo.")
        try:
            return Response(jpeg(scene.image, PHOTO_SIDE, PHOTO_QUALITY)[0], mimetype="image/jpeg")
        except InputError as error:
            abort(404, f"The photo {error.cause}.")

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        return Response(error.description, error.code, mimetype="text/plain")

    @app.errorhandler(NlgkitError)
    def failed(error: NlgkitError) -> Response:
        return Response(str(error), 500, mimetype="text/plain")

    return app


def _rater(name: object) -> str:
    """The same name however it is typed, so that `Ann ` resumes where `ann` stopped."""
    words = unicodedata.normalize("NFC", name).casefold().split() if isinstance(name, str) else []
    plain = " ".join(words)
    if not plain or len(plain) > MAX_NAME or not plain.isprintable():
        abort(400, f"Give a name of 1 to {MAX_NAME} characters.")
    return plain
