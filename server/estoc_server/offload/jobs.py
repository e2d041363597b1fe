"""What a side process can be asked. Each job imports what it needs, so that the server need not."""

from typing import Any

from estoc_protocol.reports import OddsRow
from estoc_protocol.views import Lang
from estoc_rules.table.registry import engine_for
from estoc_rules.table.secrets import Viewer


def odds(
    ruleset: str, state: bytes, viewer: Viewer, command: dict[str, Any], lang: Lang
) -> tuple[OddsRow, ...]:
    from estoc_rules.odds import odds

    engine = engine_for(ruleset)
    return odds(engine, engine.codec.load_state(state), viewer, command, lang)
