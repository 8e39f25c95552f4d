"""`pokermodel serve`, which is also what `pokermodel` alone does."""

from typing import Annotated

import typer

from pokermodel.cli.options import PluginFlag
from pokermodel.cli.output import print_message


def serve(
    host: Annotated[str, typer.Option(help="Where to listen. 0.0.0.0 lets a class join.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    open_browser: Annotated[bool, typer.Option("--open/--no-open", help="Open it in a browser.")] = True,
    plugin: PluginFlag = None,
    root_path: Annotated[
        str, typer.Option(help="The path under which a proxy shows it, such as /user/NAME/proxy/8765.")
    ] = "",
) -> None:
    from pokermodel.dashboard.server import serving

    serving.serve(host, port, root_path=root_path, open_browser=open_browser, say=print_message)
