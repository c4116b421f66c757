"""Emits a family's self-contained schema."""

import json

from agent_events.contract.loading import FamilySchemas
from agent_events.runtime.bundles import BUNDLE_SUFFIX

from .layout import BUNDLES


def emit(family: FamilySchemas) -> dict[str, str]:
    return {f"{BUNDLES}/{family.name}{BUNDLE_SUFFIX}": json.dumps(family.bundle.document, indent=2) + "\n"}
