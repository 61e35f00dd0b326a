"""Routes whose parsing, validation, work and encoding all run in the scheduler.

On a `solver_router`, write a plain function with one parameter, a pydantic model or `bytes`,
that returns a response. An `async` function is left to FastAPI, and may call `compute` itself.
"""

import asyncio
import inspect
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any, TypeVar, get_type_hints

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, TypeAdapter
from starlette.types import Receive, Scope, Send

from bellmanlab.app.capacity import Account
from bellmanlab.app.errors import ERROR_RESPONSES, REFUSALS, ErrorResponse
from bellmanlab.app.memory import footprint
from bellmanlab.solvers.io.literals import parse_json
from bellmanlab.solvers.runtime.pacing import stoppable

T = TypeVar("T")

# Most requests are answered sooner than this, and so are spared a task that watches the client.
WATCH_AFTER = 0.005


async def compute(request: Request, work: Callable[[], T]) -> T:
    """Run `work` in the scheduler, and drop it if the client leaves or its time runs out."""
    await request.body()
    job = Account.of(request).job
    watchers: list[asyncio.Task[None]] = []

    def within_limit() -> T:
        with stoppable():
            return work()

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        job.abandon()

    timer = asyncio.get_running_loop().call_later(
        WATCH_AFTER, lambda: watchers.append(asyncio.create_task(watch()))
    )
    try:
        return await job.run(within_limit)
    finally:
        timer.cancel()
        for watcher in watchers:
            watcher.cancel()


class SolverRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        endpoint = self.endpoint
        if self.body_field is None or inspect.iscoroutinefunction(endpoint):
            return super().get_route_handler()
        (parameter,) = inspect.signature(endpoint).parameters
        kind = get_type_hints(endpoint)[parameter]
        adapter = TypeAdapter(kind)

        def answer(body: bytes, account: Account) -> Response:
            given = body if kind is bytes else adapter.validate_python(parse_json(body))
            account.hold("work", footprint(given))
            response: Response = endpoint(given)
            if hasattr(response, "body"):
                account.release("scratch")
                account.hold("work", len(response.body))
            return response

        async def handle(request: Request) -> Response:
            body, account = await request.body(), Account.of(request)
            return await compute(request, lambda: answer(body, account))

        return handle


def solver_router(tag: str) -> APIRouter:
    return APIRouter(tags=[tag], route_class=SolverRoute, responses=ERROR_RESPONSES)


def to_json(content: object) -> bytes:
    if isinstance(content, bytes):
        return content
    if isinstance(content, BaseModel):
        return content.model_dump_json().encode()
    return orjson.dumps(
        content, lambda model: orjson.Fragment(model.model_dump_json()), orjson.OPT_SERIALIZE_NUMPY
    )


def json_response(content: object) -> Response:
    """From JSON bytes, a model, or lists and dictionaries of numbers, arrays and models."""
    return Response(to_json(content), media_type="application/json")


class json_lines(StreamingResponse):
    """Streams one JSON line an item. A fault after the first item becomes a `detail` line."""

    media_type = "application/x-ndjson"

    def __init__(self, items: Iterable[object]) -> None:
        self._lines = (to_json(item) + b"\n" for item in items)
        # The first line is made now, while a fault can still set the status.
        super().__init__(self._stream(self._next_line()), headers={"X-Accel-Buffering": "no"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._job = scope["account"].job
        streaming = asyncio.create_task(self.stream_response(send))
        leaving = asyncio.create_task(self.listen_for_disconnect(receive))
        leaving.add_done_callback(lambda _: streaming.cancel())
        try:
            with suppress(asyncio.CancelledError):
                await streaming
        finally:
            leaving.cancel()

    def _next_line(self) -> bytes:
        return next(self._lines, b"")

    async def _stream(self, line: bytes) -> AsyncIterator[bytes]:
        try:
            while line:
                yield line
                line = await self._job.run(self._next_line)
        except REFUSALS as error:
            yield to_json({"detail": ErrorResponse.of(error).detail}) + b"\n"
