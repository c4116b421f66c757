"""What is wrong with a contract, as opposed to an event."""

from ..runtime.display import printable


class ContractError(ValueError):
    """Schemas or settings cannot be used. Each line of the message names a file and a pointer."""

    @classmethod
    def of(cls, faults: list[str]) -> "ContractError":
        return cls("\n".join(map(printable, dict.fromkeys(faults))))
