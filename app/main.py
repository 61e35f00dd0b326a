"""Puts the application together."""

import signal
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from types import FrameType

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware

from bellmanlab.app.assets import bundle
from bellmanlab.app.capacity import Capacity
from bellmanlab.app.errors import REFUSALS, ErrorResponse
from bellmanlab.app.guard import Guard
from bellmanlab.app.openapi import DESCRIPTION, Api
from bellmanlab.app.routes import (
    catalogues,
    code,
    files,
    health,
    homework,
    lessons,
    pages,
    runs,
    sets,
    socket,
    studies,
)
from bellmanlab.app.scheduler import Scheduler
from bellmanlab.app.settings import Settings
from bellmanlab.solvers.exact import sharing
from bellmanlab.solvers.runtime.heap import reuse_freed_memory

ROUTERS = (runs, studies, catalogues, homework, sets, files, socket, health, pages, lessons, code)


def create_app(settings: Settings | None = None, warm: bool = True) -> FastAPI:
    """With `warm` off, kernels are left to load when first used."""
    settings = settings or Settings()
    capacity = Capacity(settings)
    ready = threading.Event()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        if warm:
            take_over_process(capacity.scheduler)
            threading.Thread(target=health.warm_solvers, args=(ready,), daemon=True).start()
        else:
            ready.set()
        yield

    app = Api(
        title="Bellman Lab",
        version=version("bellmanlab"),
        description=DESCRIPTION,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(REFUSALS, refusal),
    )
    app.exception_handler(404)(pages.not_found)
    app.state.ready, app.state.capacity = ready, capacity
    for module in ROUTERS:
        app.include_router(module.router)
    app.mount("/static", bundle())
    app.add_middleware(Guard, capacity=capacity)
    if settings.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=sorted(settings.origins),
            allow_methods=["GET", "POST"],
            expose_headers=["Retry-After", "Content-Disposition"],
        )
    return app


async def refusal(_: Request, error: Exception) -> Response:
    return ErrorResponse.of(error).response()


def take_over_process(scheduler: Scheduler) -> None:
    sharing.is_on = True
    reuse_freed_memory()
    # A small job takes the GIL several times, and by default would wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    if threading.current_thread() is not threading.main_thread():
        return
    for number in (signal.SIGINT, signal.SIGTERM):

        def close(
            number: int, frame: FrameType | None, previous: object = signal.getsignal(number)
        ) -> None:
            """uvicorn waits for the requests in hand, so have them answer 503 at once."""
            scheduler.closing = True
            if callable(previous):
                previous(number, frame)

        signal.signal(number, close)
