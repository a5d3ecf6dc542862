"""The steps of `review`."""

from typing import Any

from synaptide.workflows import changes
from synaptide.workflows.registry import step
from synaptide.workflows.run import Run
from synaptide.workflows.shipped.proposals import Proposal, propose, settle
from synaptide_schema import limits
from synaptide_schema.api.review import UnderReview
from synaptide_schema.errors import Conflict
from synaptide_schema.markdown import code_span, quoted

_FACT_CHARS = 1500
_CASE_CHARS = 6000
_MESSAGE_CHARS = 300
_OVERTAKEN = "The fact or its code has changed since the model saw it, or it has been settled."


@step
def facts_to_review(run: Run, most: int) -> list[dict[str, str]]:
    """One that is too long to be shown whole is left to a person."""
    queue = run.client.review(run.source, limit=most)
    cases = [(item["fact"], _case(item)) for item in queue["items"]]
    kept = [(fact, case) for fact, case in cases if len(fact["text"]) <= _FACT_CHARS and len(case) <= _CASE_CHARS]
    run.say(f"{queue['total']} facts need review, and {len(kept)} are taken. `synaptide open` shows them all.")
    return [{"id": fact["id"], "text": fact["text"], "case": case} for fact, case in kept]


def _case(item: UnderReview) -> str:
    parts = [f"The fact:\n{quoted(item['fact']['text'])}"]
    for change in item["changes"]:
        parts.append(
            f"It is about {code_span(change['name'])}, which has {'gone' if change['is_gone'] else 'changed'}:\n"
        )
        parts.append(quoted(change["diff"] or "The earlier lines were not kept."))
        parts += [f"A later commit says:\n{quoted(each['message'][:_MESSAGE_CHARS])}" for each in change["commits"][:1]]
    parts += [f"An older fact may contradict it:\n{quoted(rival['text'])}" for rival in item["rivals"]]
    return "".join(parts)


@step
def propose_verdict(run: Run, fact: dict[str, str], answer: dict[str, Any]) -> None:
    text = answer["text"].strip()
    if answer["verdict"] == "supersede" and (text in ("", fact["text"].strip()) or len(text) > _FACT_CHARS):
        run.say("  It would supersede the fact, but gave no usable new text. The fact is left as it is.")
    elif answer["verdict"] != "unsure":
        propose(
            run,
            id=fact["id"],
            fact=fact["text"],
            case=fact["case"],
            verdict=answer["verdict"],
            text=text,
            reason=answer["reason"],
        )


@step
def settle_verdict(run: Run, proposal: Proposal) -> None:
    if not _as_the_model_saw_it(run, proposal):
        run.say(f"\nA proposal is dropped. {_OVERTAKEN}\n{quoted(proposal['fact'])}")
        run.state["overtaken"] = run.state.get("overtaken", 0) + 1
        return
    verdict = proposal["verdict"]
    deed = (
        f"supersede it, and any older fact above, by:\n{quoted(proposal['text'])}"
        if verdict == "supersede"
        else f"{verdict} it.\n"
    )
    reason = quoted(proposal["reason"][:_FACT_CHARS])
    settle(
        run, proposal, f"{proposal['case']}{run.model} would {deed}Its reason:\n{reason}", lambda: _apply(run, proposal)
    )


def _as_the_model_saw_it(run: Run, proposal: Proposal) -> UnderReview | None:
    items = run.client.review(run.source, limit=limits.HITS)["items"]
    return next(
        (each for each in items if each["fact"]["id"] == proposal["id"] and _case(each) == proposal["case"]), None
    )


def _apply(run: Run, proposal: Proposal) -> None:
    if not (item := _as_the_model_saw_it(run, proposal)):  # The person may have taken a while.
        raise Conflict(_OVERTAKEN)
    fact, rivals = item["fact"], [rival["id"] for rival in item["rivals"]]
    if proposal["verdict"] == "retire":
        changes.retire(run, fact["id"])
        return
    # Confirming is saying it again, as a new version: that has an author, and forgetting it brings the mark back.
    is_confirmed = proposal["verdict"] == "confirm"
    kept = {name: fact[name] for name in ("kind", "topic", "project", "expires_at")}
    text, title = (fact["text"], fact["title"]) if is_confirmed else (proposal["text"], None)
    older = [fact["id"], *rivals * (not is_confirmed)]
    id = changes.remember(run, text, fact["links"], title=title, supersedes=older, **kept)
    if is_confirmed and rivals:
        run.client.confirm(id, despite=rivals)
