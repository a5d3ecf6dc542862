"""Reads request bodies, plain or gzipped, within a limit and in bounded memory."""

import gzip
import io
import zlib

from fastapi import Request
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from synaptide_schema.errors import Invalid, TooLarge

_CHUNK = 2**20


async def read_body(request: Request, limit: int) -> bytes:
    encoding = request.headers.get("content-encoding", "identity").strip().lower()
    if encoding not in ("identity", "gzip", "x-gzip"):
        raise Invalid(f"The Content-Encoding {encoding[:40]!r} is not supported. Send the body plain or with gzip.")
    if (declared := request.headers.get("content-length", "")).isdecimal() and int(declared) > limit:
        raise _too_large(limit)
    body = io.BytesIO()
    try:
        async for chunk in request.stream():
            body.write(chunk)
            if body.tell() > limit:
                raise _too_large(limit)
    except ClientDisconnect:
        raise Invalid(f"The upload broke off after {body.tell():,} bytes. Send it again.") from None
    return body.getvalue() if encoding == "identity" else await run_in_threadpool(_inflate, body.getvalue(), limit)


def _inflate(packed: bytes, limit: int) -> bytes:
    """Measured first and kept second, so that a body that inflates without end takes no memory."""
    try:
        with gzip.open(io.BytesIO(packed)) as file:
            while file.read(_CHUNK):
                if file.tell() > limit:
                    raise _too_large(limit)
        return gzip.decompress(packed)
    except EOFError:
        raise Invalid(f"The gzip body is cut off after {len(packed):,} bytes. Send it again, whole.") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise Invalid(f"The body is not valid gzip ({error}). Leave out Content-Encoding if it is plain.") from None


def _too_large(limit: int) -> TooLarge:
    return TooLarge(f"The body is over the limit of {limit // 2**20:,} MiB, unpacked. Send it in parts.")
