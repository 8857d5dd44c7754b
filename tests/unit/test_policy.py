"""Whether a build may send, and when."""

import dataclasses

import pytest

from sitebeacon.ci import environment
from sitebeacon.job import Job
from sitebeacon.send import plan
from sitebeacon.send.plan import Invocation
from sitebeacon.settings import Settings


@pytest.mark.parametrize(
    ("site", "submit", "invocation", "in_ci", "mode"),
    [
        ("example.org", "auto", Invocation(), True, "build"),
        ("example.org", "auto", Invocation(), False, "never"),
        ("example.org", "build", Invocation(), False, "build"),
        ("example.org", "auto", Invocation(pushes_afterwards=True), False, "after-deploy"),
        ("example.org", "auto", Invocation(deployed_by="mike"), True, "never"),
        ("example.org", "build", Invocation(unreliable="no"), True, "never"),
        ("127.0.0.1", "build", Invocation(), True, "never"),
        ("192.168.0.9", "after-deploy", Invocation(), True, "never"),
    ],
)
def test_the_plan_with_the_default_endpoint(site, submit, invocation, in_ci, mode):
    settings = Settings(key="a-valid-key", submit=submit)
    job = dataclasses.replace(
        Job.start(f"https://{site}/", settings, print),
        ci=environment.judge({"CI": "true"} if in_ci else {}, None),
    )
    assert plan.decide(job, invocation).mode == mode
