"""What all descriptions that users write have in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from solvers.lazy import cached_property

# Far enough below the largest float that no sum of rewards, or its square, overflows.
LARGEST_REWARD = 1e12

Reward = Annotated[float, Field(ge=-LARGEST_REWARD, le=LARGEST_REWARD)]
Probability = Annotated[float, Field(ge=0, le=1)]
# The largest whole number that JavaScript holds exactly, so that links keep their seed.
Seed = Annotated[int, Field(ge=0, le=2**53 - 1)]


class Description(BaseModel):
    """Immutable, with finite numbers and no unknown fields."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, ignored_types=(cached_property,)
    )
