"""Load test: concurrent visitors make a fixed number of clicks in a shared analysis, on loopback.

With 30 browsers, client rendering would dominate, so each visitor uses Streamlit's WebSocket
protocol directly. All state is in the URL, so a click is a rerun request with a new query string.
"""

import asyncio
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

import phrasescope as ps
from benchmarks.timing import ResultRow, check_upper_bound
from tests.support import corpora
from tests.support.browser import run_app

VISITOR_COUNT, CLICK_COUNT, CLICK_INTERVAL_SECONDS = 30, 8, 10
PAGES = (
    "", "convergence", "function_words", "phrases", "trees", "schemes", "islands", "curves",
    "units", "methods", "search", "how_it_works",
)  # fmt: skip


async def _simulate_visitor(
    url: str, words: list[str], seed: int, pages: list[str], interval_seconds: float
) -> list[float]:
    rng, latencies = random.Random(seed), []
    await asyncio.sleep(rng.uniform(0, interval_seconds))
    async with connect(f"{url.replace('http', 'ws')}/_stcore/stream", max_size=None) as socket:
        for page in pages:
            request, start = BackMsg(), time.perf_counter()
            query = {
                "sentence": rng.randint(1, 10_000),
                "q": rng.choice(words),
                "dice": -rng.randint(6, 9),
            }
            request.rerun_script.page_name, request.rerun_script.query_string = (
                page,
                urlencode(query),
            )
            await socket.send(request.SerializeToString())
            while True:
                reply = ForwardMsg.FromString(
                    await asyncio.wait_for(socket.recv(decode=False), 120)
                )
                if reply.delta.new_element.HasField("exception") or reply.HasField(
                    "page_not_found"
                ):
                    raise RuntimeError(f"{page}: {reply}")
                if reply.HasField("script_finished"):
                    break
            latencies.append(time.perf_counter() - start)
            await asyncio.sleep(max(interval_seconds - latencies[-1], 0))
    return latencies


async def _simulate_visitors(url: str, words: list[str]) -> list[float]:
    page_sequences = (
        random.Random(seed).choices(PAGES, k=CLICK_COUNT) for seed in range(VISITOR_COUNT)
    )
    coroutines = (
        _simulate_visitor(url, words, seed, pages, CLICK_INTERVAL_SECONDS)
        for seed, pages in enumerate(page_sequences)
    )
    return [latency for latencies in await asyncio.gather(*coroutines) for latency in latencies]


def measure_concurrent_visitors() -> Iterator[ResultRow]:
    analysis = ps.mine(corpora.load_corpus("english"))
    words = list(analysis.lexicon["text"][:200])
    with tempfile.TemporaryDirectory() as data_directory:
        analysis.save(Path(data_directory, "class"))
        with run_app(Path(data_directory), "--share", "class") as app:
            server = psutil.Process(app.process.pid)
            asyncio.run(_simulate_visitor(app.url, words, 0, list(PAGES), 0))  # warm up every page
            single_visitor_rss = server.memory_info().rss
            latencies = asyncio.run(_simulate_visitors(app.url, words))
            all_visitors_rss = server.memory_info().rss
    note = f"({len(latencies)} clicks, no errors; "
    note += f"memory {single_visitor_rss / 1e6:.0f} MB for one visitor, "
    note += f"{all_visitors_rss / 1e6:.0f} MB for all)"
    yield check_upper_bound(
        f"{VISITOR_COUNT} visitors: 95% of clicks answered within",
        float(np.quantile(latencies, 0.95)),
        2,
        " s",
        note,
    )
