"""An envelope's attributes on their way back out. This needs no models, so a plain copy can use it."""

from typing import Any


def for_json_data(attributes: dict[str, Any]) -> dict[str, Any]:
    """The data is always written as JSON, even if it was read from text or from base64."""
    if "json" in str(attributes.get("datacontenttype", "json")):
        return attributes
    return attributes | {"datacontenttype": "application/json"}
