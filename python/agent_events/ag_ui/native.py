"""The event objects of the `ag-ui-protocol` package."""

from typing import Any


def from_object(source: Any) -> object:
    if not any(base.__module__.startswith("ag_ui.") for base in type(source).__mro__):
        return source
    return source.model_dump(mode="json", by_alias=True)
