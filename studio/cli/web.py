import click

from studio.cli.serving import host_option, port_option, serve


@click.command(short_help="Start the web server alone.")
@port_option
@host_option
def web(port: int, host: str) -> None:
    """Start the web server alone. Its jobs wait for a `trinity-studio worker`."""
    serve(host, port, with_worker=False)
