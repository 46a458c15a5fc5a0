"""A distant server: a relay on 127.0.0.1 that holds every chunk for half a round trip in each direction."""

import asyncio
import threading
from contextlib import contextmanager, suppress


async def _carry(reader, writer, seconds):
    loop, held = asyncio.get_running_loop(), asyncio.Queue()

    async def deliver():
        with suppress(ConnectionError):
            while (chunk := await held.get())[1]:
                await asyncio.sleep(chunk[0] - loop.time())
                writer.write(chunk[1])
                await writer.drain()
        writer.close()

    delivery = asyncio.create_task(deliver())
    with suppress(ConnectionError):
        while data := await reader.read(1 << 18):
            held.put_nowait((loop.time() + seconds, data))
    held.put_nowait((0, b""))
    await delivery


@contextmanager
def delaying_relay(port, round_trip_ms):
    """Yield the port of a relay to `port`."""

    async def serve(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        seconds = round_trip_ms / 2000
        await asyncio.gather(_carry(reader, far_writer, seconds), _carry(far_reader, writer, seconds))

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    server = asyncio.run_coroutine_threadsafe(asyncio.start_server(serve, "127.0.0.1", 0), loop).result()
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(server.close)
