"""What every route shares: how its JSON is read, its brain, and its refusals in the OpenAPI document."""

import codecs
import dataclasses
from collections.abc import Callable, Coroutine
from typing import Annotated, Any, TypeVar
from urllib.parse import unquote

import orjson
from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool
from starlette.convertors import PathConvertor, register_url_convertor

from synaptide.code.live.asking import Asker, as_it_is_now
from synaptide.core.brain import Brain
from synaptide.http.bodies import read_body
from synaptide.http.problems import Problem
from synaptide_schema import limits
from synaptide_schema.errors import Invalid
from synaptide_schema.headers import CHECKOUT_HEADER, FOLDER_HEADER

T = TypeVar("T")


class _AnyText(PathConvertor):
    regex = "(?s:.+)"


register_url_convertor("text", _AnyText())


class _ReadRequest(Request):
    """A request whose body has been read and parsed."""

    def __init__(self, request: Request, body: bytes) -> None:
        # Bodies are JSON whatever they claim: curl calls them forms.
        headers = [(name, value) for name, value in request.scope["headers"] if name != b"content-type"]
        request.scope["headers"] = [*headers, (b"content-type", b"application/json")]
        super().__init__(request.scope, request.receive)
        self._body = body.removeprefix(codecs.BOM_UTF8) or b"{}"
        try:
            self._json = orjson.loads(self._body)
        except orjson.JSONDecodeError as error:
            raise Invalid(f"The body is not valid JSON: {error}.") from None
        if self._body.count(b"[") + self._body.count(b"{") > limits.JSON_NESTING:
            _check_nesting(self._json)


def _check_nesting(document: Any) -> None:
    level = [document]
    for _ in range(limits.JSON_NESTING + 1):
        containers = (
            value.values() if type(value) is dict else value for value in level if type(value) in (dict, list)
        )
        if not (level := [member for members in containers for member in members]):
            return
    raise Invalid(f"The body is nested over {limits.JSON_NESTING} deep. Flatten it.")


class _JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        if self.body_field is None:
            return handle

        async def handle_json(request: Request) -> Response:
            return await handle(_ReadRequest(request, await read_body(request, limits.REQUEST_BYTES)))

        return handle_json


def make_router(tag: str) -> APIRouter:
    refusal = {"model": Problem, "description": "A refusal, which changed nothing. `detail` names the cause."}
    return APIRouter(prefix="/v1", tags=[tag], route_class=_JsonRoute, responses={"4XX": refusal})


async def _brain(request: Request) -> Brain:
    brain: Brain = request.state.brain
    return brain


BrainDep = Annotated[Brain, Depends(_brain)]


_SOURCE_FIELDS = ("source", "sources", "project", "within")


async def in_the_checkout(request: Request) -> Brain:
    return await run_in_threadpool(as_it_is_now, request.state.brain, await _asker(request))


async def _in_its_sources(request: Request) -> Brain:
    asker = await _asker(request)
    return await run_in_threadpool(as_it_is_now, request.state.brain, asker._replace(is_confined=True))


async def answer_early(connection: Request, answer: Callable[[Brain], T]) -> T:
    """Answers a search or a brief, which does not wait for the end of a new source's first reading.

    These come before every prompt. As dependencies of a plain function, they would change threads three times.
    """
    asker = (await _asker(connection))._replace(is_confined=True, takes_early_answer=True)
    return await run_in_threadpool(lambda: answer(as_it_is_now(connection.state.brain, asker)))


async def _asker(request: Request) -> Asker:
    fields = await request.json() if isinstance(request, _ReadRequest) else None
    given = {**request.query_params, **request.path_params, **(fields if isinstance(fields, dict) else {})}
    values = [given.get(name) for name in _SOURCE_FIELDS]
    named = [each for value in values for each in (value if isinstance(value, list) else [value])]
    return Asker(
        [name for name in named[: limits.LINKS] if isinstance(name, str)],
        unquote(request.headers.get(FOLDER_HEADER, ""), errors="surrogateescape").replace("\0", ""),
        request.headers.get(CHECKOUT_HEADER, ""),
        has_edited=given.get("edited") is True,
    )


CheckoutDep = Annotated[Brain, Depends(in_the_checkout)]
"""The brain with the code as the asker has it on disk."""
ConfinedDep = Annotated[Brain, Depends(_in_its_sources)]
"""The same, for a route that tells nothing from outside the sources that it is given."""


async def _level(brain: CheckoutDep) -> Brain:
    if not brain.overlay:
        return brain
    doubt = f"This is the source's own code. Your checkout differs from it in {len(brain.overlay.paths):,} files."
    return dataclasses.replace(brain, overlay=None, doubts=(*brain.doubts, doubt))


LevelDep = Annotated[Brain, Depends(_level)]
"""The brain with each source level with its main checkout, for what works on the record itself."""
