import click

from studio.cli.serving import host_option, port_option, serve


@click.command(short_help="Start the studio: its web server and a worker.")
@port_option
@host_option
def up(port: int, host: str) -> None:
    """Start the studio. Its data is in $STUDIO_DATA, or else in your data folder."""
    serve(host, port, with_worker=True)
