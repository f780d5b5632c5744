"""Lets an agent that plays a game test it too. Needs `pip install glitchwatch[gymnasium]`."""

from collections.abc import Callable
from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .stream import Stream


class Watched(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Sends a frame for each step, and a cut for each reset.

    The frame is what `picture` makes of the observation or, without it, what the environment
    renders in the mode "rgb_array". Events that have closed since the last step are in its info,
    under "glitchwatch", and all are in `stream.events` after `close`. Other options are Stream's.
    """

    def __init__(
        self,
        env: gymnasium.Env[Any, Any],
        server: str = "127.0.0.1:50051",
        *,
        picture: Callable[[Any], NDArray[np.uint8]] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(env)
        if picture is None and env.render_mode != "rgb_array":
            raise ValueError('make the environment with render_mode="rgb_array", or pass picture=')
        options.setdefault("fps", env.metadata.get("render_fps"))
        self.stream = Stream(server, **options)
        self._picture = picture or (lambda _: np.asarray(env.render()))
        self._episode = -1
        self._step = 0
        self._told = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        self._episode += 1
        self._step = 0
        self.stream.cut()
        return observation, self._send(observation, info)

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        self._step += 1
        # Many games have no picture once they are over, and give a black one.
        return (
            observation,
            reward,
            terminated,
            truncated,
            self._send(observation, info, not (terminated or truncated)),
        )

    def close(self) -> None:
        try:
            self.stream.close()
        finally:
            self.env.close()

    def _send(
        self, observation: Any, info: dict[str, Any], has_picture: bool = True
    ) -> dict[str, Any]:
        if has_picture:
            self.stream.submit(
                self._picture(observation), context={"episode": self._episode, "step": self._step}
            )
        fresh = self.stream.events[self._told :]
        self._told += len(fresh)
        return info | {"glitchwatch": fresh}
