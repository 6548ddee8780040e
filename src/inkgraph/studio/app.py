"""The application: the API, the page's files, and errors as sentences."""

import mimetypes
from collections import OrderedDict

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from inkgraph.errors import InkgraphError, ModelFileError
from inkgraph.model.store import ModelStore
from inkgraph.studio.api import (
    check,
    desk,
    desk_views,
    drawings,
    model,
    perceive,
    recognise,
    single_page,
    teach,
)
from inkgraph.studio.api.common import Problem, printable
from inkgraph.studio.guard import Access, Guard
from inkgraph.tasks.desk.desk import Desk
from inkgraph.tasks.teach.editing import ConflictError, Editor


def create_app(store: ModelStore, access: Access) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(title="inkgraph studio", version="1", docs_url=None, redoc_url=None)
    app.state.editor, app.state.desk = Editor(store), Desk(store)
    app.state.pages = OrderedDict()
    for part in (recognise, model, teach, desk, desk_views, single_page, drawings, check, perceive):
        app.include_router(part.router, prefix="/api", responses={"4XX": {"model": Problem}})
    for kind in (InkgraphError, OSError, RequestValidationError):
        app.add_exception_handler(kind, _report)
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    app.mount("/", StaticFiles(packages=[("inkgraph.studio", "static")], html=True))
    app.add_middleware(Guard, access=access)
    return app


def _report(_: Request, error: Exception) -> JSONResponse:
    match error:
        case RequestValidationError():
            first = error.errors()[0]
            status, detail = 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        case OSError():
            status, detail = 507, f"{error.filename}: {error.strerror}"
        case ConflictError() | ModelFileError():
            status, detail = 409, str(error)
        case _:
            status, detail = 422, str(error)
    problem = Problem(detail=printable(detail), retry=isinstance(error, OSError | ModelFileError))
    return JSONResponse(problem.model_dump(exclude_defaults=True), status)
