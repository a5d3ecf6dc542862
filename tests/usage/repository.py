"""A real git repository for tests."""

import subprocess


class Repository:
    def __init__(self, folder):
        self.folder = folder
        self.day = 0
        folder.mkdir(exist_ok=True)
        self.git("init", "--initial-branch=main")

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *arguments], cwd=self.folder, check=True, capture_output=True)

    def commit(self, subject, *names):
        self.day += 1
        for name in names:
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(f"{name} on day {self.day}\n")
        self.git("add", "--all")
        self.git("commit", "--message", subject, f"--date=2020-01-{self.day:02}T12:00:00Z")
