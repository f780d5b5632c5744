"""One stream of play."""

import ipaddress
import queue
import threading
from collections import deque
from collections.abc import Callable, Mapping
from types import TracebackType
from typing import Any

import grpc
import numpy as np
from numpy.typing import NDArray

from . import _shrink
from ._messages import Request, Response
from .results import Event, Score

_FORMATS = {1: "PIXEL_FORMAT_GRAY", 3: "PIXEL_FORMAT_RGB", 4: "PIXEL_FORMAT_RGBA"}
_MOST_UNSCORED = 128
_LONGEST_LINE = 4096
_MOST_LOG_BYTES = 64 << 10
_TEXT_SECONDS = 0.5
_PINGS = [("grpc.keepalive_time_ms", 30_000), ("grpc.keepalive_timeout_ms", 20_000)]


class ServerError(Exception):
    """The server is not there, refused something, or has gone. The stream is over."""


def _texts(values: Mapping[str, object] | None) -> dict[str, str]:
    return {name: str(value) for name, value in (values or {}).items()}


def _is_local(server: str) -> bool:
    """Whether what is sent to this gRPC target stays on this machine."""
    if server.startswith(("unix:", "unix-abstract:")):
        return True
    for scheme in "dns:///", "ipv4:", "ipv6:":
        server = server.removeprefix(scheme)
    host = server.rpartition(":")[0].strip("[]")
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _with_channels(frame: NDArray[np.uint8]) -> NDArray[np.uint8]:
    pixels = np.atleast_3d(frame)
    if (
        frame.dtype != np.uint8
        or frame.ndim not in (2, 3)
        or pixels.shape[2] not in _FORMATS
        or not frame.size
    ):
        raise ValueError(
            f"a frame must be uint8 of [height, width] or [height, width, RGB or RGBA], "
            f"not {frame.dtype} of {list(frame.shape)}"
        )
    return pixels


def _image(pixels: NDArray[np.uint8], name: str = "") -> dict[str, Any]:
    height, width, channels = pixels.shape
    return dict(
        name=name, width=width, height=height, format=_FORMATS[channels], data=pixels.tobytes()
    )


class Stream:
    """Use it from one thread. The callbacks run on another.

    `fps` gives the time of frames that come with none; by default it is the model's rate. For TLS,
    pass `grpc.ssl_channel_credentials()` as `credentials`. Without that, a token goes to another
    machine only with `allow_token_without_tls`. With `read_text`, two frames of each second go at
    full size, so that the server can read their text. With `coarse_colour`, the same scores come
    from two fifths of the bytes.
    """

    def __init__(
        self,
        server: str = "127.0.0.1:50051",
        *,
        model: str = "",
        name: str = "",
        tags: Mapping[str, object] | None = None,
        fps: float | None = None,
        false_alarms_per_hour: float | None = None,
        token: str | None = None,
        credentials: grpc.ChannelCredentials | None = None,
        allow_token_without_tls: bool = False,
        read_text: bool = False,
        coarse_colour: bool = False,
        on_score: Callable[[Score], None] | None = None,
        on_event: Callable[[Event], None] | None = None,
    ) -> None:
        local = _is_local(server)
        if token and not (credentials or local or allow_token_without_tls):
            raise ValueError(
                f"with no TLS, the token would cross the network to {server} in the clear; "
                "give credentials or, on a trusted network, allow_token_without_tls=True"
            )
        self.events: list[Event] = []
        """Those that have closed. All of them, once the stream has."""
        self._server = server
        self._on_score = on_score
        self._on_event = on_event
        self._frames = 0
        self._lines: deque[str] = deque()
        self._read_text = read_text
        self._coarse_colour = coarse_colour
        self._text_period: float | None = None
        self._closed = False
        self._failure: BaseException | None = None
        self._room = threading.Semaphore(_MOST_UNSCORED)
        self._requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._requests.put(
            Request(
                open=dict(
                    model=model,
                    name=name,
                    tags=_texts(tags),
                    false_alarms_per_hour=false_alarms_per_hour,
                )
            )
        )

        # A proxy that the environment names is another machine.
        options = [*_PINGS, ("grpc.enable_http_proxy", int(not local))]
        self._channel = (
            grpc.secure_channel(server, credentials, options)
            if credentials
            else grpc.insecure_channel(server, options)
        )
        watch = self._channel.stream_stream(
            "/glitchwatch.v1.WatchService/Watch", Request.SerializeToString, Response.FromString
        )
        metadata = (("authorization", f"Bearer {token}"),) if token else None
        self._replies = watch(iter(self._requests.get, None), metadata=metadata)
        try:
            self._model = next(self._replies).opened.model
        except grpc.RpcError as error:
            self._requests.put(None)
            self._channel.close()
            raise self._named(error) from None
        self._fps: float = fps or self._model.frame_rate
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def submit(
        self,
        frame: NDArray[np.uint8],
        time: float | None = None,
        *,
        context: Mapping[str, object] | None = None,
        loading: bool = False,
        unshadowed: NDArray[np.uint8] | None = None,
    ) -> int:
        """Returns the frame's number. It waits while the server is behind, so no frame is lost."""
        pixels = _with_channels(frame)
        model = self._model
        index = self._frames
        seconds = index / self._fps if time is None else time
        whole = self._read_text and seconds // _TEXT_SECONDS != self._text_period
        self._text_period = seconds // _TEXT_SECONDS
        if unshadowed is not None:
            images = [_image(pixels), _image(_with_channels(unshadowed), "unshadowed")]
        elif model.shrink_version == _shrink.VERSION and not whole:
            images = self._shrunken(pixels)
        else:
            images = [_image(pixels)]
        self._check()
        self._room.acquire()
        self._requests.put(
            Request(
                frame=dict(
                    index=index,
                    game_time=seconds,
                    images=images,
                    context=_texts(context),
                    showing=int(loading),
                    log=self._take_lines(),
                )
            )
        )
        self._frames += 1
        return index

    def _shrunken(self, pixels: NDArray[np.uint8]) -> list[dict[str, Any]]:
        model = self._model
        width, height, block = model.input_width, model.input_height, model.colour_block
        small = _shrink.shrink(pixels, width, height, model.input_channels)
        if not (self._coarse_colour and block):
            return [_image(small)]
        return [
            _image(_shrink.shrink(small, width, height, 1)),
            _image(_shrink.shrink(small, width // block, height // block, 3), "colours"),
        ]

    def log(self, text: str) -> None:
        """Lines that the game has logged. They go with the next frame."""
        for line in text.splitlines():
            self._lines.append(line[:_LONGEST_LINE].encode(errors="replace").decode())

    def submit_shot(self, name: str, picture: NDArray[np.uint8]) -> None:
        """Sends a named screenshot of a screen that has settled. A server with --out keeps it."""
        image = _image(_with_channels(picture))
        self._check()
        self._room.acquire()
        self._requests.put(Request(shot=dict(name=name, image=image)))

    def cut(self) -> None:
        """The next frame does not follow from the last."""
        self._check()
        self._requests.put(Request(cut={}))

    def close(self) -> list[Event]:
        """Waits for every result, and returns the events."""
        self._closed = True
        self._requests.put(None)
        self._reader.join()
        self._channel.close()
        if self._failure:
            raise self._failure
        return self.events

    def __enter__(self) -> "Stream":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        if kind is None:
            self.close()
        else:
            self._requests.put(None)
            self._channel.close()

    def _take_lines(self) -> list[str]:
        lines = []
        room = _MOST_LOG_BYTES
        while self._lines and (room := room - len(self._lines[0].encode()) - 1) >= 0:
            lines.append(self._lines.popleft())
        return lines

    def _check(self) -> None:
        if self._failure:
            raise self._failure
        if self._closed:
            raise ValueError("the stream is closed")

    def _named(self, error: grpc.RpcError) -> ServerError:
        return ServerError(f"server {self._server}: {error.details()}")

    def _read(self) -> None:
        try:
            for reply in self._replies:
                if reply.HasField("score"):
                    self._room.release()
                    if self._on_score:
                        self._on_score(Score._of(reply.score))
                elif reply.HasField("shot_kept"):
                    self._room.release()
                elif reply.HasField("event_closed"):
                    self.events.append(Event._of(reply.event_closed))
                    if self._on_event:
                        self._on_event(self.events[-1])
        except Exception as error:
            self._failure = self._named(error) if isinstance(error, grpc.RpcError) else error
            self._replies.cancel()
            self._room.release()
