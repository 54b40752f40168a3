"""`crisiswire health`."""

import click

from crisiswire import Client
from crisiswire_server.cli.client_options import client_options

TIMEOUT_SECONDS = 4


@click.command()
@client_options(timeout=TIMEOUT_SECONDS, connect_seconds=0, retry_seconds=0)
def health(client: Client) -> None:
    """Run the standard gRPC health check. The exit status is 0 if the server is serving, and 1 if not."""
    if not client.is_serving():
        raise click.ClickException("the server answers, but is not serving")
    click.echo("serving")
