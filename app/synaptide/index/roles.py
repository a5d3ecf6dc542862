"""What a file is for and which module it is, as far as its path tells."""

import re
from functools import lru_cache

from synaptide.index.reports import path_parts
from synaptide_adapters.extractors.decision_records import is_decision_record
from synaptide_adapters.extractors.languages import language_of
from synaptide_adapters.extractors.text_files import is_document
from synaptide_schema.symbols import is_test

ROLES = PRODUCT, TEST, ASIDE, DOCUMENT, CHANGELOG, DATA = "product", "test", "aside", "document", "changelog", "data"
_CHANGELOG = re.compile(r"(?:^|/)(?:change(?:s|logs?)|history|news|release[-_]?notes|whats[-_]?new)(?:[./-]|$)", re.I)
_ASIDE = re.compile(
    r"(?:^|/)(?:docs?|examples?|samples?|demos?|bench\w*|fuzz|fixtures|testdata|vendor|third.party|deps)/"
    r"|(?:^|/)(?:(?:\w+[_-])?dist|single[_-](?:include|header|file)\w*|amalgam\w*|(?:__)?generated(?:__)?)/"
)
_RECORDED = re.compile(r"(?:^|/)(?:__snapshots__|goldens?)/|\.(?:snap|golden|expected|stderr|stdout)$")
"""The output that a test compares with."""
_DATA = re.compile(
    r"\.(?:jsonl?|ya?ml|toml|ini|cfg|xml|pot?|txt|csv|lock|svg|in|inc)$|(?:^|/)\.?[^./]+$", re.IGNORECASE
)
_HELPS_USERS_TEST = re.compile(r"(?:src/|lib/)?(?!tests?/|testing/|src/)\w+/test(?:ing)?/(?!test|conftest)\w+\.py")
"""Such as `numpy/testing/utils.py`, which is part of the product."""
LEAST_URGENT = 2
_STANDS_FOR_ITS_FOLDER = ("__init__", "index", "mod")


@lru_cache(maxsize=4096)
def role_of(path: str) -> str:
    is_code = language_of(path) is not None
    if not is_code and _CHANGELOG.search(path):
        return CHANGELOG
    if (is_test(path) and not _HELPS_USERS_TEST.fullmatch(path)) or _RECORDED.search(path):
        return TEST
    if is_document(path):
        return DOCUMENT
    return DATA if _DATA.search(path) else ASIDE if _ASIDE.search(path) else PRODUCT


@lru_cache(maxsize=4096)
def urgency_of(path: str) -> int:
    """Returns 0 for the product's code, its rules and its decisions, 1 for other documents, and 2 for all the rest."""
    role = role_of(path) if path else PRODUCT
    if role == DOCUMENT:
        return int("/" in path and not is_decision_record(path))
    return 0 if role == PRODUCT else LEAST_URGENT


@lru_cache(maxsize=4096)
def module_of(path: str) -> tuple[str, ...]:
    """Returns the parts of the name by which the file is imported."""
    parts = path_parts(path.rpartition(".")[0] or path)
    return parts[:-1] if len(parts) > 1 and parts[-1] in _STANDS_FOR_ITS_FOLDER else parts or ("",)
