"""What runs beside a repository, as a client of the service. Hooks import from here, so this file stays empty."""
