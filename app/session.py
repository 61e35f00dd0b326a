"""One client's run, and what each message does to it, in a server or in a notebook's kernel."""

import logging
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter, ValidationError

from bellmanlab.app import messages
from bellmanlab.app.capacity import Account
from bellmanlab.app.errors import REFUSALS, ErrorResponse
from bellmanlab.app.memory import footprint
from bellmanlab.app.routing import to_json
from bellmanlab.app.space import Space
from bellmanlab.app.subscription import Frame, Subscription
from bellmanlab.solvers.debugger.explain import inspect
from bellmanlab.solvers.debugger.timeline import Timeline
from bellmanlab.solvers.io.literals import parse_json
from bellmanlab.solvers.runtime.errors import InputError, OutOfTime
from bellmanlab.solvers.runtime.pacing import paced

# The messages that are answered with a snapshot.
Move = (
    messages.Start
    | messages.Advance
    | messages.Seek
    | messages.Back
    | messages.Until
    | messages.Look
)

MESSAGE: TypeAdapter[messages.ClientMessage] = TypeAdapter(messages.ClientMessage)
MESSAGE_ID: TypeAdapter[messages.MessageId] = TypeAdapter(messages.MessageId)
UNKNOWN_TYPE = "type: Give start, advance, seek, back, until, look, explain, curves or interrupt."
OUT_OF_TIME = "Stopped at the time limit for one request. Ask again to go on from here."
LONGEST_REPEATABLE = 1000  # bytes of a message


class Session:
    """With no limits on time or memory."""

    def __init__(self) -> None:
        self.frames_left = 0
        # Messages are numbered from 1 as they arrive.
        self.interrupted_through = 0
        self.handled = 0
        self.subscription: Subscription | None = None
        self.advance = messages.Advance(type="advance")
        # The text of the last message, if that was an `advance` by one frame.
        self.repeatable: bytes | None = None
        self._id: messages.MessageId = None

    def answer(self, text: bytes) -> Frame | None:
        self.handled += 1
        return self._or_error(lambda: self._obey(text))

    def next_frame(self) -> Frame | None:
        return self._or_error(lambda: self._snapshot_after(self.advance, self.claim_run()))

    def _or_error(self, work: Callable[[], Frame | None]) -> Frame | None:
        try:
            return work()
        except REFUSALS as error:
            refusal = ErrorResponse.of(error)
        except Exception:
            logging.getLogger("uvicorn.error").exception("A socket message failed")
            refusal = ErrorResponse(500, "The server failed at this message. Start the run again.")
        self.frames_left, self.repeatable = 0, None
        return messages.error_text(refusal, self._id)

    def _read(self, text: bytes) -> messages.ClientMessage:
        if text == self.repeatable:
            return self.advance
        self._id = self.repeatable = None
        message = self._parse(text)
        if message.type == "advance":
            self.advance = message
            if message.frames == 1 and len(text) <= LONGEST_REPEATABLE:
                self.repeatable = text
        return message

    def _parse(self, text: bytes) -> messages.ClientMessage:
        content = parse_json(text)
        if not isinstance(content, dict):
            raise InputError('A message must be a JSON object, such as {"type": "advance"}.')
        with suppress(ValidationError):
            self._id = MESSAGE_ID.validate_python(content.get("id"))
        try:
            return MESSAGE.validate_python(content)
        except ValidationError as error:
            if not error.errors()[0]["loc"]:
                raise InputError(UNKNOWN_TYPE) from None
            # A field's path begins with the message's type, which is no field.
            errors = [{**each, "loc": each["loc"][1:]} for each in error.errors()]
            raise RequestValidationError(errors) from None

    def _obey(self, text: bytes) -> Frame | None:
        message = self._read(text)
        if message.type == "interrupt":
            return None
        if message.type == "start":
            self._start(message, text)
        subscription = self.claim_run()
        if message.include is not None:
            subscription.include = message.include
        match message.type:
            case "advance":
                self.frames_left = message.frames
            case "explain":
                fields = vars(inspect(subscription.timeline, message.state, message.action))
                reply = messages.InspectionReply(type="inspection", id=self._id, **fields)
                return reply.model_dump_json()
            case "curves":
                curves = subscription.curves.measure(message.names)
                return to_json({"type": "curves", "id": self._id} | curves).decode()
        return self._snapshot_after(message, subscription)

    def _start(self, message: messages.Start, text: bytes) -> None:
        self.subscription = Subscription(message, text)

    def claim_run(self) -> Subscription:
        if self.subscription is None:
            raise InputError('There is no run yet. Send {"type": "start", "run": ...} first.')
        self.subscription.catch_up()
        return self.subscription

    @property
    def _interrupted(self) -> bool:
        return self.handled <= self.interrupted_through

    def _tick(self) -> None:
        if self._interrupted:
            raise OutOfTime

    def _move(self, move: Move, timeline: Timeline) -> bool | None:
        """A move that looks for a condition returns whether it held."""
        if move.type == "start":
            timeline.seek(move.at, perf_counter() + move.seconds)
            return None
        with paced(self._tick):  # An `interrupt` may end any other move.
            match move.type:
                case "advance":
                    self.frames_left -= 1
                    timeline.advance(move.unit, move.stride, move.seconds)
                case "seek":
                    timeline.seek(move.moment, perf_counter() + move.seconds)
                case "back":
                    timeline.back(move.unit)
                case "until":
                    return timeline.run_until(move.condition, move.state)
        return None

    def _snapshot_after(self, move: Move, subscription: Subscription) -> Frame:
        timeline, notes, held = subscription.timeline, [], None
        try:
            held = self._move(move, timeline)
        except OutOfTime:
            self.frames_left = 0
            notes = [] if self._interrupted else [OUT_OF_TIME]
        if self.frames_left and (timeline.done or self._interrupted):
            self.frames_left = 0
        if move.type != "start":
            return subscription.snapshot(self._id, *notes, held=held)
        space = Space.of(timeline.segments[0].mdp, move.run.backdrop).model_dump()
        return subscription.snapshot(self._id, *notes, space=space, held=held)


class MeteredSession(Session):
    """On a server, where it runs in the scheduler and its account pays for what it holds."""

    def __init__(self, account: Account) -> None:
        super().__init__()
        self._account = account
        self._working_bytes = 0

    def _or_error(self, work: Callable[[], Frame | None]) -> Frame | None:
        self._account.job.renew()
        return super()._or_error(work)

    def _start(self, message: messages.Start, text: bytes) -> None:
        working_bytes = footprint(message.run, tables=not message.binary)
        self._account.hold("work", working_bytes)
        super()._start(message, text)
        self._working_bytes = working_bytes
        # The run keeps its description alive.
        self._account.hold("description", self._account.release("parsed"))

    def claim_run(self) -> Subscription:
        subscription = super().claim_run()
        self._account.hold("run", subscription.timeline.nbytes)
        self._account.hold("work", self._working_bytes)
        return subscription

    def _tick(self) -> None:
        self._account.job.tick()
        super()._tick()
