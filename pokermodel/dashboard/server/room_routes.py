"""The live room's routes: a small page for phones, and the JSON that it and the projector ask for.

A phone gets no Solara kernel, so it loads a few kilobytes, and has no connection to lose when it sleeps.
A browser proves who it is by a secret in a cookie, of which a room keeps only the digest.
"""

import atexit
import hashlib
import io
import json
import os
import re
import secrets
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any, NamedTuple

import segno
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pokermodel.base import limits
from pokermodel.base.errors import InputError, StrategyError
from pokermodel.base.limits import Limit
from pokermodel.base.names import choose
from pokermodel.dashboard.pages.lessons.texts import LESSONS
from pokermodel.dashboard.server.serving import SHARED_VARIABLE, clean_root_path
from pokermodel.rooms import views
from pokermodel.rooms.playing import prepare_trials, try_entry
from pokermodel.rooms.records import StudentEntry, Vote, rooms_folder
from pokermodel.rooms.room import Lobby, NoRoomError, NotAllowedError, Room

_COOKIE = "pokermodel-room"
_COOKIE_SECONDS = 365 * 24 * 3600


class TooOftenError(InputError):
    """A rate limit was passed."""


class RateLimiter:
    """Counts start again each minute, which also forgets whoever has gone."""

    def __init__(self) -> None:
        self._lock, self._started = threading.Lock(), monotonic()
        self._counts: Counter[tuple[Limit, str]] = Counter()

    def count(self, limit: Limit, who: str) -> None:
        with self._lock:
            if monotonic() - self._started >= 60:
                self._started, self._counts = monotonic(), Counter()
            self._counts[limit, who] += 1
            if self._counts[limit, who] > limit.most:
                raise TooOftenError(f"Too many {limit.what}: the limit is {limit.most:,}. Wait a minute.")


_STATUS: dict[type, int] = {NotAllowedError: 403, NoRoomError: 404, TooOftenError: 429}


class _RoomRequest(NamedTuple):
    browser: str
    address: str
    given: dict[str, Any]  # The body of a POST, or the query of a GET.
    path: dict[str, Any]


def _vote_on(typed: object) -> Vote:
    lesson = LESSONS[name := choose(typed, LESSONS, "lesson")]
    question, choices = " ".join(lesson.question.split()), list(lesson.choices)
    return Vote(lesson=name, title=lesson.title, question=question, choices=choices, answer=lesson.answer)


STUDENT_ACTIONS: dict[str, Callable[[Room, str, dict[str, Any]], object]] = {
    "join": lambda room, browser, given: room.join(browser, given.get("nickname")),
    "hand-in": lambda room, browser, given: room.hand_in(browser, given.get("entry")),
    "vote": lambda room, browser, given: room.vote(browser, given.get("choice")),
}
TEACHER_ACTIONS: dict[str, Callable[[Room, str, dict[str, Any]], object]] = {
    "terms": Room.set_terms,
    "play": lambda room, browser, _: room.play(browser),
    "skip": lambda room, browser, _: room.skip(browser),
    "lock": lambda room, browser, given: room.set_locked(browser, bool(given.get("on"))),
    "reveal": lambda room, browser, given: room.set_revealed(browser, bool(given.get("on"))),
    "rename": lambda room, browser, given: room.rename(browser, given.get("student"), given.get("nickname")),
    "remove": lambda room, browser, given: room.remove(browser, given.get("student")),
    "ask": lambda room, browser, given: room.ask(browser, _vote_on(given.get("lesson"))),
    "close-vote": lambda room, browser, given: room.close_vote(browser, explain=bool(given.get("explain"))),
    "end-vote": lambda room, browser, _: room.ask(browser, None),
}


class RoomRoutes:
    def __init__(self, root: str) -> None:
        self._root, self._lobby, self._rates = root, Lobby(rooms_folder()), RateLimiter()
        self._preparing = threading.Lock()  # Taken for good by the first request that finds a room.
        atexit.register(self._lobby.shut_down)

    def routes(self) -> list[Route]:
        reads: dict[str, Callable[[_RoomRequest], Any]] = {
            "": self._own_rooms,
            "/{code}/student": lambda call: self._look(views.student_view, call),
            "/{code}/teacher": lambda call: self._look(self._teacher_view, call),
            "/{code}/generations/{number:int}": self._generation,
            "/{code}/generations/{number:int}/scenario.toml": self._scenario,
            "/{code}/results.csv": self._results,
            "/{code}/qr.svg": self._qr_code,
        }
        actions: dict[str, Callable[[_RoomRequest], Any]] = {
            "": self._open,
            "/{code}/close": lambda call: self._lobby.close(self._room(call), call.browser),
            "/{code}/try": self._try,
            "/{code}/{action}": self._act,
        }
        return [
            Route(f"/rooms{path}", self._endpoint(answer), methods=[method], name=f"{method} {path}")
            for method, answers in (("GET", reads), ("POST", actions))
            for path, answer in answers.items()
        ]

    def _endpoint(self, answer: Callable[[_RoomRequest], Any]) -> Callable[[Request], Any]:
        async def endpoint(request: Request) -> Response:
            known = re.fullmatch("[0-9a-f]{32}", secret := request.cookies.get(_COOKIE, ""))
            secret = secret if known else secrets.token_hex(16)
            browser = hashlib.sha256(secret.encode()).hexdigest()
            address, is_action = request.client.host if request.client else "", request.method == "POST"
            try:
                if not known:
                    self._rates.count(limits.ROOM_ARRIVALS, address)
                    if is_action:
                        raise NotAllowedError("A room needs a cookie to know you. Allow it, and try again.")
                self._rates.count(limits.ROOM_ACTIONS if is_action else limits.ROOM_READS, browser)
                given = await _body(request) if is_action else dict(request.query_params)
                found = await run_in_threadpool(
                    answer, _RoomRequest(browser, address, given, request.path_params)
                )
                response = found if isinstance(found, Response) else JSONResponse(found)
            except (InputError, StrategyError) as error:
                text = json.dumps({"error": str(error)})
                response = Response(text, _STATUS.get(type(error), 400), media_type="application/json")
            response.headers.update({"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"})
            if not known or is_action:
                root = self._root or clean_root_path(request.scope["root_path"])
                response.set_cookie(_COOKIE, secret, _COOKIE_SECONDS, path=f"{root}/rooms", httponly=True)
            return response

        return endpoint

    def _room(self, call: _RoomRequest) -> Room:
        try:
            room = self._lobby.find(call.path["code"])
        except NoRoomError:
            self._rates.count(limits.ROOM_ARRIVALS, call.address)
            raise
        if self._preparing.acquire(blocking=False):
            threading.Thread(target=prepare_trials, daemon=True).start()
        return room

    def _own_rooms(self, call: _RoomRequest) -> dict[str, Any]:
        rooms = [
            room.state.model_dump(include={"code", "used", "generations"})
            | {"students": len(room.state.students)}
            for room in self._lobby.rooms_of(call.browser)
        ]
        return {"rooms": rooms}

    def _open(self, call: _RoomRequest) -> dict[str, Any]:
        self._rates.count(limits.ROOM_ARRIVALS, call.address)
        return self._teacher_view(self._lobby.open(call.browser), call.browser)

    def _look(
        self, view: Callable[[Room, str], dict[str, Any]], call: _RoomRequest
    ) -> dict[str, Any] | Response:
        room = self._room(call)
        if (revision := views.revision_of(room)) and revision == call.given.get("seen"):
            return Response(status_code=204)
        return view(room, call.browser)

    def _teacher_view(self, room: Room, browser: str) -> dict[str, Any]:
        return views.teacher_view(room, browser) | {"shared": os.environ.get(SHARED_VARIABLE, "").split()}

    def _act(self, call: _RoomRequest) -> dict[str, Any]:
        name = choose(call.path["action"], [*STUDENT_ACTIONS, *TEACHER_ACTIONS], "action")
        if name == "join":
            self._rates.count(limits.ROOM_ARRIVALS, call.address)
        (STUDENT_ACTIONS | TEACHER_ACTIONS)[name](room := self._room(call), call.browser, call.given)
        return (views.student_view if name in STUDENT_ACTIONS else self._teacher_view)(room, call.browser)

    def _try(self, call: _RoomRequest) -> dict[str, Any]:
        (room := self._room(call)).student_at(call.browser)
        self._rates.count(limits.ROOM_TRIALS, call.browser)
        return try_entry(StudentEntry.read(call.given.get("entry")), call.given.get("bot"), room.state.terms)

    def _generation(self, call: _RoomRequest) -> dict[str, Any]:
        return views.generation_view(self._room(call), call.browser, call.path["number"])

    def _scenario(self, call: _RoomRequest) -> Response:
        room, number = self._room(call), call.path["number"]
        name = f"room-{room.state.code}-generation-{number}.toml"
        return _download(name, views.scenario_file(room, call.browser, number), "application/toml")

    def _results(self, call: _RoomRequest) -> Response:
        room = self._room(call)
        return _download(f"room-{room.state.code}.csv", views.results_csv(room, call.browser), "text/csv")

    def _qr_code(self, call: _RoomRequest) -> Response:
        """The browser gives the text, since only it knows the address under which a proxy shows us."""
        self._room(call).check_teacher(call.browser)
        try:
            code = segno.make_qr(call.given.get("text", ""), error="m")
        except ValueError:
            raise InputError("That address is too long for a QR code.") from None
        code.save(drawing := io.BytesIO(), kind="svg", omitsize=True, light="white")
        return Response(drawing.getvalue(), media_type="image/svg+xml")


def _download(name: str, content: str | bytes, kind: str) -> Response:
    return Response(
        content, headers={"Content-Disposition": f'attachment; filename="{name}"'}, media_type=kind
    )


async def _body(request: Request) -> dict[str, Any]:
    """Another site's page cannot send JSON here, so it cannot act with a visitor's cookie."""
    if request.headers.get("Content-Type", "").partition(";")[0] != "application/json":
        raise InputError("Send the request as application/json.")
    content = b""
    with suppress(ClientDisconnect):
        async for chunk in request.stream():
            limits.ROOM_REQUEST_BYTES.check(len(content := content + chunk))
    with suppress(ValueError, RecursionError):
        if isinstance(given := json.loads(content), dict):
            return given
    raise InputError("The request must hold one JSON object.")
