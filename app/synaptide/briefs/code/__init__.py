"""Questions about code: a symbol, an outline, and what a change reaches."""
