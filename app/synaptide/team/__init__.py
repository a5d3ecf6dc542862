"""Publishing and importing the bundle that a team shares through its repository."""
