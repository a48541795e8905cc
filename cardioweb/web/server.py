"""aiohttp in front of Django, so that a slow client holds no thread.

A WSGI server either reads a body in the request's thread, or spools all of it before Django can refuse it.
Django's ASGI handler does the second, and connects to the database anew for each request.
"""

import asyncio
import signal
import socket
from tempfile import SpooledTemporaryFile
from typing import IO

from aiohttp import HttpVersion11, web
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from cardioweb import body_limits
from cardioweb.web.threads import Answer, RequestThreads

BACKLOG = 1024
# Longer than Caddy's two minutes, or it could send a request just as we close. It also limits the wait for
# a request's headers, and for a client that has stopped reading.
KEEP_ALIVE_SECONDS = 150
STALLED_UPLOAD_SECONDS = 30
FINISH_SECONDS = 2  # for the requests in hand, when told to stop


async def serve(application: WSGIHandler, listener: socket.socket) -> None:
    """Until SIGTERM."""
    stopping, threads = asyncio.Event(), RequestThreads(application)
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    server = web.Server(
        lambda request: _handle(request, threads),
        keepalive_timeout=KEEP_ALIVE_SECONDS,
        auto_decompress=False,  # a body is as large as its header says
        access_log=None,
    )
    runner = web.ServerRunner(server, shutdown_timeout=FINISH_SECONDS)
    await runner.setup()
    await web.SockSite(runner, listener, backlog=BACKLOG).start()
    await stopping.wait()
    await runner.cleanup()


async def _handle(request: web.BaseRequest, threads: RequestThreads) -> web.StreamResponse:
    try:
        with await _answer(request, threads) as answer:
            return await _send(request, answer)
    except (TimeoutError, ConnectionError, web.RequestPayloadError):
        if request.transport:
            request.transport.abort()
        return web.Response(status=408)  # aiohttp wants one, though nobody will get it


async def _answer(request: web.BaseRequest, threads: RequestThreads) -> Answer:
    if (request.content_length or 0) > body_limits.IN_MEMORY_BYTES:
        verdict = await threads.answer(request, extra={body_limits.BODY_AWAITED: True})
        if not verdict.is_continue:
            return verdict
    try:
        with SpooledTemporaryFile(
            body_limits.IN_MEMORY_BYTES, dir=str(settings.FILE_UPLOAD_TEMP_DIR)
        ) as body:
            if request.content_length:  # Django reads no body that lacks one
                await _receive(request, body)
            return await threads.answer(request, body)
    except (TimeoutError, ConnectionError):
        raise
    except OSError as error:  # the disk's, and the spool is gone by now
        return await threads.answer(request, extra={body_limits.SPOOL_ERROR: error})


async def _receive(request: web.BaseRequest, body: IO[bytes]) -> None:
    if request.version == HttpVersion11 and request.headers.get("Expect", "").lower() == "100-continue":
        await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    while not request.content.at_eof():
        async with asyncio.timeout(STALLED_UPLOAD_SECONDS):
            body.write(await request.content.readany())
    body.seek(0)


async def _send(request: web.BaseRequest, answer: Answer) -> web.StreamResponse:
    response = web.StreamResponse(status=answer.status, headers=[("Server", "CardioWeb"), *answer.headers])
    await response.prepare(request)
    if request.transport:  # so that the last bytes too are waited for here, under the time limit
        request.transport.set_write_buffer_limits(0)
    while request.method != "HEAD" and (block := await answer.read()):
        async with asyncio.timeout(KEEP_ALIVE_SECONDS):
            await response.write(block)
    async with asyncio.timeout(KEEP_ALIVE_SECONDS):
        await response.write_eof()
    return response
