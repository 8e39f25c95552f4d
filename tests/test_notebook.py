from jupyter_client.manager import run_kernel

CELL = """
from pokermodel import PokerModel, simulate
from pokermodel.charts import run_chart
from pokermodel.strategies import CALL, Strategy, compilable

@compilable
class Calm(Strategy):
    def act(self, view):
        return CALL

PokerModel(population={Calm: 2}).step()
run_chart(simulate(population="calm=5,rational=5", runs=20))
"""


def test_a_strategy_from_a_cell_compiles_and_its_chart_is_shown():
    messages = []
    with run_kernel() as kernel:
        reply = kernel.execute_interactive(CELL, timeout=300, output_hook=messages.append)
    assert reply["content"]["status"] == "ok", reply["content"]
    (shown,) = (message["content"]["data"] for message in messages if message["msg_type"] == "execute_result")
    assert "vega" in shown["text/html"] and "calm" in shown["text/html"]
