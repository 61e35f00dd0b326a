from fastapi import Response

from bellmanlab.app.routing import json_response, solver_router
from bellmanlab.solvers.grading.check import Homework, check
from bellmanlab.solvers.grading.grade import Grade
from bellmanlab.solvers.runtime.pacing import with_overtime

router = solver_router("Homework")


@router.post("/api/check", response_model=Grade)
def check_homework(homework: Homework) -> Response:
    """Mark a table of V or Q, or a policy, and name the mistake that would make it right."""
    with with_overtime():
        return json_response(check(homework))
