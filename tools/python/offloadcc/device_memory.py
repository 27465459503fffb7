"""How the OpenCL and CUDA contexts reach their memory."""

from abc import abstractmethod
from typing import Any

import numpy as np
import numpy.typing as npt

from .context import Context


class DeviceMemory(Context):
    """A pointer on a device is an allocation and an offset into it."""

    @abstractmethod
    def _locate(self, array: Any) -> tuple[Any, int]:
        """Returns the allocation and the offset of an array or a native buffer, or of None."""

    @abstractmethod
    def _download(self, allocation: Any) -> npt.NDArray[np.uint8]: ...

    @abstractmethod
    def _upload(self, allocation: Any, data: npt.NDArray[np.uint8]) -> None: ...

    @abstractmethod
    def _address(self, allocation: Any) -> int:
        """Tells allocations apart, and is 0 for none."""
