"""The `bellmanlab` command. Commands import what they need when run, so `--help` is instant."""

from typing import Annotated

import typer

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@cli.callback(invoke_without_command=True)
def playground(context: typer.Context) -> None:
    """A debugger for reinforcement learning on gridworlds. With no command, opens the page."""
    if context.invoked_subcommand is None:
        serve()


@cli.command()
def serve(
    host: Annotated[
        str, typer.Option(help="Address to listen on; 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, show_default="8000, or any free port")
    ] = None,
    workers: Annotated[int, typer.Option(min=1, help="Number of server processes.")] = 1,
    prefix: Annotated[
        str | None, typer.Option(help="Path to serve under, such as /lab, behind a proxy.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Start the server."""
    import app.serve

    app.serve.serve(host, port, workers, prefix, browser)


def main() -> None:
    cli()
