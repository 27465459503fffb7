"""The package's exception and its warning."""

import re

import cffi

_LOCATED_ERROR = re.compile(r"^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: .*", re.MULTILINE)


class CompileError(cffi.VerificationError, RuntimeError):  # type: ignore[misc]
    """C source did not compile. The message is the compiler's.

    `file` and `line` locate the first error, and are None if it has no place.
    """

    def __init__(self, message: str) -> None:
        super().__init__(message)
        found = _LOCATED_ERROR.search(message)
        self.file: str | None = found[1] if found else None
        self.line: int | None = int(found[2]) if found else None
        self.first_error: str = found[0] if found else message


class SlowKernelWarning(UserWarning):
    """A kernel gives the right result, but not by the fast route."""
