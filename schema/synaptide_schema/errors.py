"""The one tree of errors. Each carries the status and the stable `type` of its problem document."""


class SynaptideError(Exception):
    """Something went wrong; the message says what, and what to do."""

    status = 500
    slug = "internal"

    @classmethod
    def problem_type(cls) -> str:
        return f"urn:synaptide:problem:{cls.slug}"


class Invalid(SynaptideError):
    status = 422
    slug = "invalid"


class QueryFailed(Invalid):
    slug = "query-failed"


class Unauthenticated(SynaptideError):
    status = 401
    slug = "unauthenticated"


class NotAllowed(SynaptideError):
    status = 403
    slug = "not-allowed"


class NotFound(SynaptideError):
    status = 404
    slug = "not-found"


class Conflict(SynaptideError):
    status = 409
    slug = "conflict"


class Ambiguous(Conflict):
    slug = "ambiguous"


class NotAsSeen(Conflict):
    """A fact or its evidence is no longer in the state in which the caller saw it."""

    slug = "not-as-seen"


class NeedsForce(Conflict):
    slug = "needs-force"


class UnknownCheckout(Conflict):
    """A team's service lacks the files in which the asking checkout differs. The client sends them and asks again."""

    slug = "unknown-checkout"


class TooLarge(SynaptideError):
    status = 413
    slug = "too-large"


class Busy(SynaptideError):
    status = 429
    slug = "busy"


class Unavailable(SynaptideError):
    """The service or its store cannot be reached or opened."""

    status = 503
    slug = "unavailable"


class DiskFull(Unavailable):
    status = 507
    slug = "disk-full"


class Damaged(Unavailable):
    """The stored record cannot be read. It is never replaced without being asked."""

    slug = "damaged"


def error_for(problem_type: str, root: type[SynaptideError] = SynaptideError) -> type[SynaptideError] | None:
    """The class that a problem document's `type` names."""
    if root.problem_type() == problem_type:
        return root
    return next(filter(None, (error_for(problem_type, child) for child in root.__subclasses__())), None)
