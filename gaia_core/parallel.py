"""Independent pieces of work, done in this process, in several, or on a Dask cluster."""

import asyncio
import os
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from contextlib import suppress
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from gaia_core.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_CORES = 8  # that are used unasked
CONNECT_SECONDS = 10
TRIAL_SECONDS = 0.5  # of work in this process, by which the rest is judged
WORTH_SECONDS = 4  # of work left, from which other processes gain more than they take to start
RETURN_SECONDS = 30  # for a cluster's last worker to come back, as a restarted one does
_SAME_CODE = "The scheduler and every worker need the same version of gaia-explorer, and any module that the work uses."


class WorkersLost(InputError):
    """The processes or the cluster went away before the work was done."""


def run_all(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    ordered: bool = True,
    finish: Callable[[], None] | None = None,
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item: in the items' order, or as each finishes if not `ordered`.

    `jobs` is a number of local processes; with 1 the work is done in this one. `scheduler` is the address of a
    running Dask cluster, whose workers then set the pace. What `function` raises is raised here.

    `finish` frees what `function` keeps between items. However the work ends, it is called in each process that did
    any; local worker processes are stopped instead.
    """
    if jobs < 1:
        raise InputError(f"The number of jobs must be at least 1, not {jobs}.")
    if scheduler is not None:
        yield from _on_cluster(scheduler, function, items, ordered, finish)
        return
    try:
        yield from map(function, items) if jobs == 1 else _in_processes(jobs, function, items, ordered)
    finally:
        if finish:
            (finish if jobs == 1 else _stop_processes)()


def run_where_it_pays(
    function: Callable[[Item], Result], items: Iterable[Item], total: int
) -> Generator[Result, None, None]:
    """As `run_all` for `total` items: in this process at first, and on every core once the rest would take long."""
    waiting, spent = iter(items), 0.0
    for done, item in enumerate(waiting, start=1):
        started = time.thread_time()
        result = function(item)
        spent += time.thread_time() - started
        yield result
        if spent >= TRIAL_SECONDS and spent / done * (total - done) >= WORTH_SECONDS:
            yield from run_all(function, waiting, jobs=min(cores(), total - done))
            return


def cores() -> int:
    """The cores that this process may use, within any limit of its container."""
    from joblib import cpu_count

    return min(cpu_count(), MOST_CORES)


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
        raise WorkersLost("A worker process crashed or ran out of memory. Try fewer jobs.") from error


def _stop_processes() -> None:
    """joblib would keep its processes for five minutes, with all that they hold."""
    from joblib.externals.loky import get_reusable_executor

    get_reusable_executor(reuse=True).shutdown()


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
    address: str,
    function: Callable[[Item], Result],
    items: Iterable[Item],
    ordered: bool,
    finish: Callable[[], None] | None,
) -> Generator[Result, None, None]:
    with _connect(address) as client:
        from distributed import KilledWorker

        try:
            _check_installed(client, address)
            yield from _submitted(client, function, items, ordered)
        except KilledWorker as error:
            raise WorkersLost("One piece of work crashed the cluster's workers, or ran them out of memory.") from error
        except Exception as error:
            if isinstance(error, RuntimeError) and "deserialization of the task graph" in str(error):
                raise InputError(f"The Dask scheduler at {address} cannot load the work. {_SAME_CODE}") from error
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise WorkersLost(f"The Dask scheduler at {address} was lost before the work was done.") from error
        finally:
            if finish and client.status == "running":
                with suppress(Exception):  # a worker that cannot be reached has nothing left to free
                    client.run(finish, on_error="ignore", callback_timeout=CONNECT_SECONDS)


def _check_installed(client: Any, address: str) -> None:
    """Dask's scheduler unpickles the work, so it needs the package as much as the workers do."""
    specs = {f"scheduler at {address}": client.run_on_scheduler(find_spec, __package__)}
    workers = client.run(find_spec, __package__, on_error="ignore")
    specs |= {f"worker at {worker}": spec for worker, spec in workers.items()}
    if lacking := [name for name, spec in specs.items() if spec is None]:
        raise InputError(f"The Dask {lacking[0]} does not have gaia-explorer installed. {_SAME_CODE}")


def _submitted(
    client: Any, function: Callable[[Item], Result], items: Iterable[Item], ordered: bool
) -> Generator[Result, None, None]:
    """Keep two items a worker thread under way, so that results do not pile up in the cluster's memory."""
    waiting = iter(items)
    running: list[Future[Result]] = []
    while True:
        room = max(2 * sum(client.nthreads().values()), 1) - len(running)
        running += [_submit(client, function, item) for item in islice(waiting, max(room, 0))]
        if not running:
            return
        future = _first_done(client, running[:1] if ordered else running)
        running.remove(future)
        yield future.result()


def _submit(client: Any, function: Callable[[Item], Result], item: Item) -> Future[Result]:
    """A future that is done only once the result is here.

    Dask's own is done while a worker holds the result, and asking for that blocks for ever if the worker then leaves.
    """
    remote = client.submit(function, item, pure=False)

    async def fetch() -> Result:
        return await client.gather(remote, asynchronous=True)

    return asyncio.run_coroutine_threadsafe(fetch(), client.loop.asyncio_loop)


def _first_done(client: Any, futures: list[Future[Result]]) -> Future[Result]:
    """The first of these to finish. Dask itself would wait for ever for workers that have left."""
    last_seen = time.monotonic()
    while time.monotonic() - last_seen < RETURN_SECONDS:
        if done := wait(futures, timeout=1, return_when=FIRST_COMPLETED).done:
            return done.pop()
        if client.nthreads():
            last_seen = time.monotonic()
    raise WorkersLost(f"The cluster's last worker left, and none came back in {RETURN_SECONDS} seconds.")
