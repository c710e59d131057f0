"""Independent pieces of work, done in this process, in several, or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import Any, TypeVar

from gaia_core.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10


def run_all(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    ordered: bool = True,
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item: in the items' order, or as each finishes if not `ordered`.

    `jobs` is a number of local processes; with 1 the work is done in this one. `scheduler` is the address of a
    running Dask cluster, whose workers then set the pace. What `function` raises is raised here.
    """
    if jobs < 1:
        raise InputError(f"The number of jobs must be at least 1, not {jobs}.")
    if scheduler is not None:
        with _connect(scheduler) as client:
            yield from _on_cluster(client, function, items, ordered)
    elif jobs == 1:
        yield from map(function, items)
    else:
        from joblib import Parallel, delayed

        pool = Parallel(n_jobs=jobs, batch_size=1, return_as="generator" if ordered else "generator_unordered")
        yield from pool(delayed(function)(item) for item in items)


def _connect(address: str) -> Any:
    """A client of a cluster that has a worker. Without one, work would wait for ever."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A Dask cluster needs the cluster extra: pip install 'gaia-explorer[cluster]'.") from None
    if not address.strip():
        raise InputError("The scheduler's address is empty. It looks like tcp://127.0.0.1:8786.")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(f"The Dask scheduler at {address} has no workers. Start one with `dask worker`.") from None
    return client


def _on_cluster(
    client: Any, function: Callable[[Item], Result], items: Iterable[Item], ordered: bool
) -> Generator[Result, None, None]:
    """Keep two items a worker thread under way, so that results do not pile up in the cluster's memory."""
    waiting = iter(items)
    running: list[Any] = []
    while True:
        room = max(2 * sum(client.nthreads().values()), 1) - len(running)
        running += [client.submit(function, item, pure=False) for item in islice(waiting, max(room, 0))]
        if not running:
            return
        future = running[0] if ordered else _first_done(client, running)
        running.remove(future)
        yield future.result()


def _first_done(client: Any, futures: list[Any]) -> Any:
    from distributed import wait

    with client.as_current():
        return wait(futures, return_when="FIRST_COMPLETED").done.pop()
