"""Turns every error into an RFC 9457 problem document, in one place."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from typing_extensions import TypedDict

from synaptide_schema.api.faults import describe_faults
from synaptide_schema.errors import Busy, Invalid, NotFound, SynaptideError, Unauthenticated

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_HEADERS: dict[type[SynaptideError], list[tuple[str, str]]] = {
    # A challenge for Basic would make a browser show its own password box.
    Unauthenticated: [("WWW-Authenticate", "Bearer")],
    Busy: [("Retry-After", "1")],
}


class Problem(TypedDict):
    type: str
    title: str
    status: int
    detail: str


def problem(error: SynaptideError) -> JSONResponse:
    response = _response(error.problem_type(), error.status, str(error), None)
    for name, value in _HEADERS.get(type(error), ()):
        response.headers.append(name, value)
    return response


def _response(kind: str, status: int, detail: str, headers: Mapping[str, str] | None) -> JSONResponse:
    body = Problem(
        type=kind, title=HTTPStatus(status).phrase, status=status, detail=detail.encode(errors="replace").decode()
    )
    return JSONResponse(body, status, headers, MEDIA_TYPE)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(SynaptideError)
    async def ours(_: Request, error: SynaptideError) -> JSONResponse:
        if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            log.error("A request failed", exc_info=error)
        return problem(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        return problem(Invalid(describe_faults(error.errors(), skipped=1)))

    @app.exception_handler(HTTPException)
    async def routing(request: Request, error: HTTPException) -> JSONResponse:
        if error.status_code == HTTPStatus.NOT_FOUND:
            return problem(NotFound(f"There is no route {request.method} {request.url.path[:200]}; see /docs."))
        return _response("about:blank", error.status_code, f"{error.detail}; see /docs.", error.headers)

    @app.exception_handler(Exception)
    async def unexpected(_: Request, error: Exception) -> JSONResponse:
        return problem(SynaptideError(f"The service failed with {type(error).__name__}. Its log says where."))
