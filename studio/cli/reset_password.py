import click

from studio.server.setup import load_django


@click.command("reset-password", short_help="Set a new password for an account.")
@click.argument("username")
def reset_password(username: str) -> None:
    """Set a new password for USERNAME, and lift a lock caused by wrong passwords.

    It is for an administrator who cannot sign in. Run it where the studio runs, with the same
    STUDIO_DATA or DATABASE_URL. The studio may stay up.
    """
    load_django()
    from studio.accounts import services
    from studio.server.database import require_studio

    require_studio()
    user = services.find_user(username)
    password = click.prompt("New password", hide_input=True, confirmation_prompt=True)
    services.set_password(user, password)
    click.echo(f"{username} can sign in with the new password.")
