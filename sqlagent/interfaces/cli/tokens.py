"""`sqlagent token`."""

from typing import TYPE_CHECKING, Annotated

import typer

from sqlagent.core.errors import SetupError
from sqlagent.interfaces.cli.connecting import connected
from sqlagent.interfaces.cli.options import Json

if TYPE_CHECKING:
    from sqlagent import Assistant
    from sqlagent.access.tokens import Tokens

token_app = typer.Typer(
    help="Make, list and revoke users' tokens. Give the same --db and --access as to serve.", no_args_is_help=True
)


@token_app.command()
@connected(model=False)
def create(assistant: "Assistant", name: Annotated[str, typer.Argument(help="A user of the access file.")]) -> None:
    """Make a token for a user. It is shown only this once."""
    from sqlagent.interfaces.cli import terminal

    tokens = _tokens(assistant)
    assistant.as_user(name)  # refuses one who could not sign in
    token, secret = tokens.create(name)
    print(secret, flush=True)
    terminal.say(f"Give it to {name} now: it cannot be shown again. Its id is {token.id}.", "dim", stderr=True)


@token_app.command("list")
@connected(model=False)
def list_tokens(assistant: "Assistant", as_json: Json = False) -> None:
    """Show each token's id, date and user, oldest first."""
    from sqlagent.assistant import team_of
    from sqlagent.interfaces.cli import terminal

    tokens, access = _tokens(assistant).listed(), team_of(assistant).access
    if as_json:
        terminal.show_json([{"id": token.id, "user": token.user, "created": token.created} for token in tokens])
        return
    for token in tokens:
        remark = "" if access and token.user in access.users else "  (not in the access file)"
        terminal.say(f"{token.id}  {token.created}  {token.user}{remark}")
    if not tokens:
        terminal.say("There are no tokens for this database and access file.")


@token_app.command()
@connected(model=False)
def revoke(
    assistant: "Assistant", id_or_name: Annotated[str, typer.Argument(help="A token's id, or a user's name.")]
) -> None:
    """Revoke one token, or all of a user's. A running server refuses them at once."""
    from sqlagent.interfaces.cli import terminal

    revoked = _tokens(assistant).revoke(id_or_name)
    if not revoked:  # what was given is not repeated, since it may be a token itself
        raise SetupError("No token has that id or user, so nothing was revoked. See `sqlagent token list`.")
    for token in revoked:
        terminal.say(f"Revoked {token.id} of {token.user}.")


def _tokens(assistant: "Assistant") -> "Tokens":
    from sqlagent.assistant import tokens_of

    tokens = tokens_of(assistant)
    if not tokens:
        raise SetupError("Tokens are for the users of an access file. Name it with --access, and leave out --user.")
    return tokens
