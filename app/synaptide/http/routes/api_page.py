"""The page that describes every route. FastAPI's own would load its script, styles and icon from other hosts."""

from fastapi import APIRouter, Response
from fastapi.openapi.docs import get_swagger_ui_html

pages = APIRouter(include_in_schema=False)

_SWAGGER_UI = "web/vendor/swagger-ui-5.36.0"
_POLICY = "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'"


@pages.get("/docs")
def api_page() -> Response:
    """Returns Swagger UI, with a policy that lets it ask no other host."""
    page = get_swagger_ui_html(
        openapi_url="openapi.json",
        title="Synaptide's API",
        swagger_js_url=f"{_SWAGGER_UI}.js",
        swagger_css_url=f"{_SWAGGER_UI}.css",
        swagger_favicon_url="web/icon.svg",
        swagger_ui_parameters={"validatorUrl": None},
    )
    page.headers["Content-Security-Policy"] = _POLICY
    return page
