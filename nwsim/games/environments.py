"""`VectorGames` as Gymnasium environments."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from nwsim.engine.observation import observation_range
from nwsim.engine.state import OUTCOMES
from nwsim.errors import InputError, quote
from nwsim.games.vector import Step, VectorGames
from nwsim.language import tr

try:
    from gymnasium import Env, spaces
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        tr('nwsim.rl needs Gymnasium. In a clone of nwsim: pip install ".[rl]"'), name=error.name
    ) from error

Observations = NDArray[np.int16]
Info = dict[str, Any]


class _NoRendering(InputError, TypeError):
    """stable-baselines3 asks for a picture, and tries again without only after a TypeError."""


class _Lanes(VectorGames):
    """A lane shows the end of its game for one step, as Gymnasium expects."""

    _SHOWS_ENDINGS = True

    def __init__(self, count: int, strict: bool, options: dict[str, Any]) -> None:
        super().__init__(count, **options)
        self._strict, self._has_seed = strict, options.get("seed") is not None
        least, most = np.array(observation_range(self._tables), np.int16)
        self.observation_space = spaces.Box(least, most, dtype=np.int16)
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(len(self.action_names))

    def masks(self) -> NDArray[np.bool_]:
        return self._position()[0].copy()

    def begin(
        self, seed: int | None, options: Info | None, entropy: np.random.Generator
    ) -> tuple[Step, Info]:
        """With a seed, its first games. Without, each lane's next."""
        if others := [name for name in options or () if name != "start"]:
            raise InputError(
                tr("the only option of reset is 'start', and not {others}.", others=quote(others))
            )
        self._begin_at(options.get("start") if options else None)
        if seed is None and self._latest is not None:
            self._due[:] = True
            step = self._advance(self.sample(), restart=False)
        else:
            is_open = seed is None and not self._has_seed
            step = self.reset(int(entropy.integers(2**63)) if is_open else seed)
        self._has_seed = True
        return step, self._info(step, np.zeros(self.count, np.bool_))

    def play(self, actions: Any) -> tuple[Step, Info]:
        masks, chosen = self._position()[0], self._whole_numbers(actions)
        ignored = self._due > 0  # these lanes start their next game
        illegal = ~self._legal(masks, chosen) & ~ignored
        is_action = (chosen >= 0) & (chosen < masks.shape[1])
        replaced = ignored if self._strict else ignored | (illegal & is_action)
        step = self.step(np.where(replaced, self.sample(), chosen))
        return step, self._info(step, illegal)

    def _info(self, step: Step, illegal: NDArray[np.bool_]) -> Info:
        return {
            "action_mask": step.masks.astype(np.int8),
            "role": step.roles,
            "game": step.games,
            "outcome": np.array([*OUTCOMES, ""], object)[self._outcomes()],
            "illegal_action": illegal,
        }


class NachtwachtEnv(Env[Observations, np.int64]):
    """One game at a time. It takes the keywords of `VectorGames`: see docs/batches.md.

    An illegal action is replaced by a random legal one, unless `strict` makes it an error.
    """

    def __init__(
        self, *, strict: bool = False, render_mode: str | None = None, **options: Any
    ) -> None:
        self._lanes = lanes = _lanes_for(1, strict, render_mode, options)
        self.observation_space, self.action_space = lanes.observation_space, lanes.action_space
        self.observation_names, self.action_names = lanes.observation_names, lanes.action_names
        self.assumed, self._is_over = lanes.assumed, False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        step, info = self._lanes.begin(seed, options, self.np_random)
        self._is_over = False
        return step.observations[0], _first_of(info)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        if self._is_over:
            raise InputError(tr("the game is over: call reset() for the next."))
        step, info = self._lanes.play(np.reshape(action, -1))
        terminated, truncated = bool(step.terminated[0]), bool(step.truncated[0])
        self._is_over = terminated or truncated
        return step.observations[0], float(step.rewards[0]), terminated, truncated, _first_of(info)

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions now."""
        return self._lanes.masks()[0]

    def close(self) -> None:
        self._lanes.close()


class NachtwachtVectorEnv(VectorEnv[Observations, NDArray[np.int64], NDArray[Any]]):
    """Many games in step. After a lane's game ends, its next step starts another."""

    metadata: ClassVar[Info] = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # type: ignore[misc]

    def __init__(
        self,
        num_envs: int = 1,
        *,
        strict: bool = False,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._lanes = lanes = _lanes_for(num_envs, strict, render_mode, options)
        self.num_envs = lanes.count
        self.single_observation_space = lanes.observation_space
        self.single_action_space = lanes.action_space
        self.observation_space = batch_space(lanes.observation_space, lanes.count)
        self.action_space = batch_space(lanes.action_space, lanes.count)
        self.observation_names, self.action_names = lanes.observation_names, lanes.action_names
        self.assumed = lanes.assumed

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        step, info = self._lanes.begin(seed, options, self.np_random)
        return step.observations, self._for_all(info)

    def step(self, actions: Any) -> tuple[Observations, Any, Any, Any, Info]:
        step, info = self._lanes.play(actions)
        return step.observations, step.rewards, step.terminated, step.truncated, self._for_all(info)

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions now, with a row for each lane."""
        return self._lanes.masks()

    def close_extras(self, **keywords: Any) -> None:
        self._lanes.close()

    def _for_all(self, info: Info) -> Info:
        """Gymnasium wants to know for each key which lanes have it."""
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}


def _lanes_for(count: int, strict: bool, render_mode: str | None, options: Info) -> _Lanes:
    if render_mode is not None:
        raise _NoRendering(
            tr(
                "render_mode must be None, not {render_mode}: nothing is drawn.",
                render_mode=quote(render_mode),
            )
        )
    return _Lanes(count, strict, options)


def _first_of(info: Info) -> Info:
    return {key: lanes[0] if lanes.ndim > 1 else lanes.tolist()[0] for key, lanes in info.items()}
