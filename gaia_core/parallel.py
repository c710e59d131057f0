"""Independent pieces of work, done in this process, in several, or on a Dask cluster."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, CancelledError
from itertools import islice
from pathlib import Path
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
        yield from _on_cluster(scheduler, function, items, ordered)
    elif jobs == 1:
        yield from map(function, items)
    else:
        yield from _in_processes(jobs, function, items, ordered)


def _in_processes(
    jobs: int, function: Callable[[Item], Result], items: Iterable[Item], ordered: bool
) -> Generator[Result, None, None]:
    from joblib import Parallel, delayed

    pool = Parallel(
        n_jobs=jobs,
        batch_size=1,
        return_as="generator" if ordered else "generator_unordered",
        initializer=os.chdir,  # joblib reuses its processes, which would stay in an earlier working directory
        initargs=(Path.cwd(),),
    )
    try:
        yield from pool(delayed(function)(item) for item in items)
    except BrokenExecutor as error:
        raise InputError("A worker process crashed or ran out of memory. Try fewer jobs.") from error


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
    address: str, function: Callable[[Item], Result], items: Iterable[Item], ordered: bool
) -> Generator[Result, None, None]:
    with _connect(address) as client:
        from distributed import KilledWorker

        try:
            yield from _submitted(client, function, items, ordered)
        except KilledWorker as error:
            raise InputError("One piece of work crashed the cluster's workers, or ran them out of memory.") from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise InputError(f"The Dask scheduler at {address} was lost before the work was done.") from error


def _submitted(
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
