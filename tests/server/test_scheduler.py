import asyncio
import hashlib
import threading
from time import thread_time

import pytest

from app.faults import Abandoned
from app.scheduler import Job, Scheduler
from solvers.pacing import OutOfTime, tick


def spin(slices, size=2**18):
    """Endless work that releases the GIL, as kernels do. Records each slice's processor time."""
    block = bytes(size)
    while True:
        began = thread_time()
        hashlib.sha256(block)
        slices.append(thread_time() - began)
        tick()


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


def test_small_jobs_pass_long_ones_even_if_those_never_tick():
    async def scenario():
        scheduler, release = Scheduler(cores=1), threading.Event()
        stuck = [asyncio.create_task(Job(scheduler, 60).run(release.wait)) for _ in range(5)]
        await asyncio.sleep(0)
        small = asyncio.gather(*(Job(scheduler, 60).run(lambda n=n: n * n) for n in range(50)))
        assert await asyncio.wait_for(small, 30) == [n * n for n in range(50)]
        assert not any(task.done() for task in stuck)
        release.set()
        await asyncio.gather(*stuck)

    asyncio.run(scenario())


def test_long_jobs_get_equal_time_whatever_their_slices():
    async def scenario():
        scheduler, slices = Scheduler(cores=0.5), [[], [], []]
        tasks = [
            asyncio.create_task(Job(scheduler, 60).run(lambda own=own, size=size: spin(own, size)))
            for own, size in zip(slices, [2**16, 2**18, 2**20], strict=True)
        ]
        await until(lambda: sum(map(sum, slices)) > 0.3)
        for task in tasks:
            task.cancel()
        return [sum(own) for own in slices]

    shares = asyncio.run(scenario())
    assert max(shares) < 2 * min(shares)


def test_payers_wait_for_each_other_but_not_for_a_free_core():
    alone, shared = Scheduler(cores=1), Scheduler(cores=1)
    assert alone.pay(0.01) == pytest.approx(0, abs=1e-6)
    waits = [shared.pay(0.02) for _ in range(101)]
    assert 1 < waits[-1] <= 2


def test_a_job_stops_at_its_allowance_of_processor_time():
    slices = []
    with pytest.raises(OutOfTime):
        asyncio.run(Job(Scheduler(cores=2), 0.05).run(lambda: spin(slices)))
    assert 0.03 < sum(slices) < 0.1


def test_an_abandoned_job_ends_with_the_slice_in_hand():
    async def scenario():
        job, slices = Job(Scheduler(cores=2), 60), []
        task = asyncio.create_task(job.run(lambda: spin(slices)))
        await until(lambda: len(slices) > 20)
        job.abandon()
        made = len(slices)
        with pytest.raises(Abandoned):
            await task
        assert len(slices) <= made + 1

    asyncio.run(scenario())
