"""`estoc usage`: what tenants use, to bill by."""

import asyncio

import click
from msgspec import json

from estoc_cli.store_options import StoreLocation, store_options, tenant_option
from estoc_protocol.text import counted
from estoc_protocol.usage import TenantUsage
from estoc_server.usage.ledger import Ledger


@click.command()
@click.option("--all", "every", is_flag=True, help="Every tenant, even one that has deleted all it had.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, one tenant a line.")
@tenant_option
@store_options
def command(every: bool, as_json: bool, tenant: str, location: StoreLocation) -> None:
    """Show a tenant's sessions and bytes, its quota, and what it has used each month.

    Example: estoc usage --all --json
    """

    async def count() -> list[TenantUsage]:
        async with location.opened() as source:
            ledger = Ledger(source)
            tenants = {*await source.tenants(), *await ledger.books.kept_tenants()} if every else {tenant}
            return [await ledger.usage(name) for name in sorted(tenants)]

    for usage in asyncio.run(count()):
        click.echo(json.encode(usage) if as_json else described(usage))


def described(usage: TenantUsage) -> str:
    lines = [f"{usage.tenant}: {counted(usage.sessions, 'session')}, {counted(usage.bytes, 'byte')}"]
    for month in usage.months:
        made, played = counted(month.sessions_created, "session"), counted(month.commands, "command")
        lines.append(f"  {month.month}: {made} created, {played}")
    for name in usage.quota.__struct_fields__:
        if (cap := getattr(usage.quota, name)) is not None:
            reached = ", reached" if name in usage.reached else ""
            lines.append(f"  quota of {name.replace('_', ' ')}: {cap}{reached}")
    return "\n".join(lines)
