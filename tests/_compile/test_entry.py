import threading

from pokermodel._compile import jit
from pokermodel._compile.entry import EntryPoint


def test_a_first_call_that_waits_for_the_compiler_does_not_block_the_compiler(monkeypatch):
    """As when a page is opened while the server is still compiling the strategies."""
    monkeypatch.delenv("NUMBA_DISABLE_JIT", raising=False)
    compiler_lock, waiting, answers = threading.RLock(), threading.Event(), []

    def compiler(function):
        waiting.set()
        assert compiler_lock.acquire(timeout=10), "deadlock"
        compiler_lock.release()
        return function

    monkeypatch.setattr(jit, "entry_dispatcher", compiler)
    entry = EntryPoint(lambda: 7)
    caller = threading.Thread(target=lambda: answers.append(entry()))
    with compiler_lock:
        caller.start()
        waiting.wait()
        answers.append(entry.dispatcher())
    caller.join()
    assert answers == [7, 7]
