"""Studies over many seeds, and plain Monte Carlo sampling."""

from functools import cache

from fastapi import Response

from bellmanlab.app.routing import json_lines, json_response, solver_router, to_json
from bellmanlab.solvers.io.csv_text import write_csv
from bellmanlab.solvers.runtime.pacing import with_overtime
from bellmanlab.solvers.study.labels import Label, LabelRequest, label_runs
from bellmanlab.solvers.study.ready import ReadyStudy, ready_studies
from bellmanlab.solvers.study.results import StudyFile, StudyResults, list_rows
from bellmanlab.solvers.study.runner import follow_study, run_study
from bellmanlab.solvers.study.sampling import Estimate, Sampling, estimate
from bellmanlab.solvers.study.spec import Study

router = solver_router("Studies")

_ready = cache(lambda: to_json(ready_studies()))


@router.post("/api/study", response_model=StudyResults)
def study_runs(study: Study) -> Response:
    """Mean curves over many seeds, with 95% confidence intervals."""
    with with_overtime():
        return json_response(run_study(study))


@router.post(
    "/api/study/stream",
    responses={200: {"description": "A reply a line", "content": {json_lines.media_type: {}}}},
)
def stream_study(study: Study) -> Response:
    """The results so far, several times a second. Closing the connection cancels the study."""
    with with_overtime():
        return json_lines(follow_study(study))


@router.post(
    "/api/study/csv", responses={200: {"description": "The file", "content": {"text/csv": {}}}}
)
def download_study(study: StudyFile) -> Response:
    """The same results as a CSV file."""
    with with_overtime():
        results = run_study(study)
        text = write_csv(list_rows(study, results))
    headers = {"Content-Disposition": f'attachment; filename="study-{study.table}.csv"'}
    return Response(text, headers=headers, media_type="text/csv")


@router.post("/api/labels", response_model=list[Label])
def label_each(request: LabelRequest) -> Response:
    """The names that a study gives to these runs."""
    return json_response(label_runs(request.members, request.varied))


@router.get("/api/studies", response_model=list[ReadyStudy])
async def list_studies() -> Response:
    """Experiments from Sutton and Barto, each ready to send to `/api/study`."""
    return json_response(_ready())


@router.post("/api/sample", response_model=Estimate)
def sample(task: Sampling) -> Response:
    """Estimate π or an integral from random points, once or many times over."""
    return json_response(estimate(task))
