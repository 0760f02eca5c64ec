"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError

from minutka import examples


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise ArgumentTypeError(f"write it as NAME=VALUE, not {text!r}")
    return name, value


def _add_variables(command: ArgumentParser) -> None:
    command.add_argument(
        "--var", type=_pair, action="append", default=[], metavar="NAME=VALUE", help="a starting value; can be repeated"
    )


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="minutka", description="Agents that call REST APIs in the middle of a conversation.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, takes_file: bool = False) -> ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(module=f"{name}_command")
        if takes_file:
            added.add_argument("file", help="the agent file")
        return added

    demo = command("demo", "open the console with the example agents and their API running on this machine")
    demo.add_argument("example", nargs="?", default=examples.NAMES[0], choices=examples.NAMES)
    demo.add_argument("--terminal", action="store_true", help="talk here, not in the browser")
    demo.add_argument("--show", action="store_true", help="print the example's agent file")
    demo.add_argument(
        "--api", action="store_true", help=f"only serve the example APIs, on port {examples.DEFAULT_PORT}"
    )

    _add_variables(command("chat", "talk to an agent, with a trace of its requests", takes_file=True))

    command("check", "report an agent file's mistakes and show its steps", takes_file=True)

    request = command("request", "send one of an agent's requests and show what it saves", takes_file=True)
    request.add_argument("name", help="the request's name")
    _add_variables(request)

    imports = command("import", "make requests from a cURL command, an OpenAPI file or a recipe")
    imports.add_argument("source", nargs="?", help="a file, or a cURL command in quotes; default: standard input")
    imports.add_argument("--into", metavar="FILE", help="add to this agent file, in place of printing a new one")
    imports.add_argument("--list", action="store_true", help="only list the operations")
    imports.add_argument("--only", action="append", metavar="NAMES", help="operations to take, with commas and *")
    imports.add_argument("--base-url", metavar="URL", help="the API's address, in place of the source's")
    imports.add_argument("--language", choices=("ru", "en"), help="default: that of --into, or en")
    imports.add_argument("--recipes", action="store_true", help="list the recipes")
    imports.add_argument("--recipe", metavar="NAME", help="import a recipe")
    imports.add_argument(
        "--set", type=_pair, action="append", default=[], metavar="NAME=VALUE", help="a recipe's value"
    )

    test = command("test", "run an agent's scenarios, with stand-ins for its APIs")
    test.add_argument("files", nargs="+", metavar="FILE", help="scenario files, agent files or folders")
    test.add_argument("--agent", metavar="FILE", help="the agent to test, in place of the scenarios' own")
    test.add_argument("--runs", type=int, metavar="N", help="run each scenario this many times")
    test.add_argument("--audio", action="store_true", help="speak the caller's lines over a phone codec")
    test.add_argument("--live", action="store_true", help="send requests that have no scripted answer to the real API")
    test.add_argument("--junit", metavar="FILE", help="write JUnit XML")

    call = command("call", "have an agent ring a number, through the SIP account", takes_file=True)
    call.add_argument("--to", required=True, metavar="NUMBER", help="keys after a comma are pressed on answer")
    _add_variables(call)

    serve = command("serve", "run the API and the console")
    serve.add_argument("files", nargs="*", metavar="FILE", help="agent files to publish")
    serve.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    for name, summary, argument in (
        ("key", "make an API key for the server", "name"),
        ("password", "print a one-time link that sets the owner's password", None),
        ("backup", "save the server's database to a file", "archive"),
        ("restore", "load a backup into an empty database", "archive"),
    ):
        admin = command(name, summary)
        admin.set_defaults(module="admin_command", command=name)
        if argument:
            admin.add_argument(argument)

    command("schema", "print the agent file's JSON Schema, for editors")
    return parser
