"""The app's server: the real `nwsim app`, or its site in a thread, which starts at once."""

import subprocess
import sys
import threading
import time

import httpx

from nwsim.app.folder import Folder
from nwsim.app.jobs import Jobs
from nwsim.app.server import Site
from nwsim.app.sharing import HOST, Sharing, listening, server_for
from nwsim.box.components import HEROES

PEOPLE = dict.fromkeys(HEROES, "person")


class App:
    def __init__(self, folder, *more):
        line = [sys.executable, "-m", "nwsim", "app", folder, "--port", "0", "--no-browser", *more]
        self.folder, self.process = (
            folder,
            subprocess.Popen(line, stdout=subprocess.PIPE, text=True),
        )
        self.address = self.process.stdout.readline().strip()
        self.http = httpx.Client(base_url=self.address, timeout=180, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def call(self, method, path, body=None, status=200):
        response = self.http.request(method, f"/api/{path}", json=body)
        assert response.status_code == status, response.text
        return response.json()

    def finished(self, job):
        while job["state"] == "running":
            time.sleep(0.1)
            (job,) = (each for each in self.call("GET", "jobs") if each["number"] == job["number"])
        return job

    def wait_until_warm(self):
        for job in self.call("GET", "jobs"):
            assert self.finished(job)["state"] == "done"

    def wait_for(self, part):
        while any(part in job["unready"] for job in self.call("GET", "jobs")):
            assert not any(job["state"] == "failed" for job in self.call("GET", "jobs"))
            time.sleep(0.1)

    def begin(self, seats, **more):
        return self.call("POST", "games", {"seats": seats, "seed": 1, **more})

    def move(self, game, moves=None, status=200):
        body = {"version": game["version"], "moves": moves}
        return self.call("POST", f"games/{game['name']}", body, status)

    def play_out(self, game, rng):
        """Every view on the way. It mostly leaves its cards alone, so that games have fights."""
        views = [game]
        while not game["outcome"]:
            plain = [each for each in game["choices"] if each["kind"] != "card"]
            choice = rng.choice(plain if plain and rng.random() < 0.7 else game["choices"])
            views.append(game := self.move(game, choice["moves"]))
        return views


class ThreadedApp(App):
    def __init__(self, folder):
        listener, kept = listening(HOST, 0), Folder(folder)
        self.sharing = Sharing(port := listener.getsockname()[1])
        self.server = server_for(Site(kept, Jobs(kept.root)).application(self.sharing))
        self.thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self.thread.start()
        self.folder, self.address = folder, f"http://{HOST}:{port}/"
        self.http = httpx.Client(base_url=self.address, timeout=180, trust_env=False)

    def __exit__(self, *_):
        self.http.close()
        self.sharing.stop()
        self.server.should_exit = True
        self.thread.join()


def save(app, name, given, version="", status=200, **more):
    body = {"version": version, "given": given, "assumed": [], **more}
    return app.call("PUT", f"boxes/{name}", body, status)


def record_of(app, game):
    return app.folder / "games" / f"{game['name']}.json"
