"""The process that hosts are copied from. It runs no entry, and is told nothing of the cards or the seed."""

import gc
import json
import os
import socket
import sys

from pokermodel.experiments.tournaments import host
from pokermodel.experiments.tournaments.host import Views
from pokermodel.experiments.tournaments.process import LONGEST_ORDER
from pokermodel.strategies.registry import import_installed


def main(has_flop: str) -> None:
    """An order is a host's arguments with its two pipes, or the id of a host to wait for."""
    if sys.platform != "linux":
        return
    import_installed()
    Views(bool(has_flop))
    gc.freeze()  # Or each copy's collector would write to all the memory that they share.
    orders = socket.socket(fileno=os.dup(0))
    while True:
        order, pipes, *_ = socket.recv_fds(orders, LONGEST_ORDER, 2)
        if not order:
            return
        if not pipes:
            answer = os.waitstatus_to_exitcode(os.waitpid(json.loads(order), 0)[1])
        elif not (answer := os.fork()):
            os.setsid()
            orders.close()
            for standard, pipe in enumerate(pipes):
                os.dup2(pipe, standard)
                os.close(pipe)
            host.main(*json.loads(order))
        for pipe in pipes:
            os.close(pipe)
        orders.send(str(answer).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
