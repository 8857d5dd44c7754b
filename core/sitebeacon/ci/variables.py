"""Reading environment variables by the short notation that the table of services uses."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

Environment = Mapping[str, str]

_FALSE = ("", "false", "0", "no", "off", "none", "null")
_REQUEST = r"(?:pull|merge)[_-]?request"
_REQUEST_NAME = re.compile(
    rf"(?:^|[_-])(?:{_REQUEST}|pr|mr)(?:[_-]?(?:i?id|no|num|number|url|ref|branch))?$", re.I
)
_EVENT_NAME = re.compile(r"(?:^|_)(?:event|reason|source|trigger|type)(?:_name)?$", re.I)
_REQUEST_EVENT = re.compile(_REQUEST, re.I)
_REF_NAME = re.compile(r"branch|ref|trigger|version", re.I)
_REQUEST_REF = re.compile(
    r"(?:refs/(?:heads/|remotes/)?)?(?:origin/)?"
    r"(?:(?:pull|pull-requests|merge-requests|changes|pr)/\d|gh-readonly-queue/)"
)


def first(environment: Environment, names: str) -> str:
    """The value of the first variable in `A|B` that is not empty."""
    values = (environment.get(name, "").strip() for name in names.split("|"))
    return next(filter(None, values), "")


def holds(environment: Environment, test: str) -> bool:
    """`A|B` holds if either is true, `A=x|y*` if A matches a pattern, and `A B` if both hold."""
    return bool(test) and all(_holds(environment, part) for part in test.split())


def _holds(environment: Environment, test: str) -> bool:
    names, _, patterns = test.partition("=")
    values = [environment.get(name, "").strip().lower() for name in names.split("|")]
    if patterns:
        return any(fnmatchcase(value, each) for value in values for each in patterns.split("|"))
    return any(value not in _FALSE for value in values)


def is_pull_request_ref(ref: str) -> bool:
    return bool(_REQUEST_REF.match(ref))


def naming_a_pull_request(values: Mapping[str, object]) -> str:
    """The first name that plainly shows a pull request, as in X_PR_ID=7 or EVENT=pull_request."""
    for name, value in values.items():
        text = str(value).strip()
        if (
            (_REQUEST_NAME.search(name) and value and text.lower() not in _FALSE)
            or (_EVENT_NAME.search(name) and _REQUEST_EVENT.match(text))
            or (_REF_NAME.search(name) and is_pull_request_ref(text))
        ):
            return name
    return ""
