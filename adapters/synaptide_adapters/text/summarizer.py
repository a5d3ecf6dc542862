"""A language model behind an OpenAI-compatible endpoint, such as Ollama's or llama.cpp's. Nothing needs one."""

from collections.abc import Sequence

from synaptide_schema.errors import Unavailable

_SECONDS = 120
_TOKENS = 80
_INSTRUCTION = "These notes of programmers all make the same point. State that point in one sentence."


def summarize(url: str, model: str, key: str | None, notes: Sequence[str]) -> str:
    import httpx  # Slow to import, and most services have no summarizer.

    listed = "\n".join(f"- {note}" for note in notes)
    asked = {
        "model": model,
        "messages": [{"role": "user", "content": f"{listed}\n\n{_INSTRUCTION}"}],
        "max_tokens": _TOKENS,
        "temperature": 0,
        "stream": False,
    }
    headers = {"authorization": f"Bearer {key}"} if key else {}
    try:
        reply = httpx.post(f"{url.rstrip('/')}/chat/completions", json=asked, headers=headers, timeout=_SECONDS)
        return str(reply.raise_for_status().json()["choices"][0]["message"]["content"] or "").strip()
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError) as error:
        cause = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else type(error).__name__
        raise Unavailable(f"The summarizer did not answer ({cause}). Check `summarizer_url` and its model.") from None
