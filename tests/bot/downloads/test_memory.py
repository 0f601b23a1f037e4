import gzip
import threading
from concurrent.futures import ThreadPoolExecutor, wait

from bot.downloads.memory import SMALL_CHARS, bounded_logs
from bot.downloads.unpacking import Unpacker

LARGE = b"a line of a log\n" * (SMALL_CHARS // 8)


def unpack(content):
    with bounded_logs():
        unpacker = Unpacker()
        unpacker.add("daemon.log", content)
        return len(unpacker.logs[0].text)


def test_a_large_log_waits_for_another_and_a_small_one_does_not():
    holding, done = threading.Event(), threading.Event()

    def fail_while_holding():
        with bounded_logs():
            Unpacker().add("daemon.log", LARGE)
            holding.set()
            done.wait()
            raise OSError

    with ThreadPoolExecutor(3) as pool:
        try:
            pool.submit(fail_while_holding)
            assert holding.wait(60)
            large = pool.submit(unpack, gzip.compress(LARGE))
            assert pool.submit(unpack, b"small\n").result(60) == 6
            assert not wait([large], timeout=0.3).done
        finally:
            done.set()
        assert large.result(60) == len(LARGE)
