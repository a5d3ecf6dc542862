"""The files and formats of coding agents. Hooks import the first few of these, so those use `os.path`."""
