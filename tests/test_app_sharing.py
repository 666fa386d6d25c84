"""Sharing the app. A second loopback address stands in for the local network."""

# ruff: noqa: F811
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from browsing import browser, press  # noqa: F401
from loopback import wait_until
from serving import PEOPLE, ThreadedApp

from nwsim.app import sharing

NETWORK = "127.0.0.2"
DATA = "api/folder", "api/family", "api/log", "api/jobs", "api/boxes/-", "log.csv", "sheets/x"


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "local_addresses", lambda: [NETWORK])
    with ThreadedApp(tmp_path) as served:
        yield served


def share(app):
    (invitation,) = app.call("POST", "sharing")
    return invitation["address"], parse_qs(urlsplit(invitation["address"]).query)["key"][0]


def device(app, host=NETWORK):
    return httpx.Client(base_url=app.address.replace(sharing.HOST, host), trust_env=False)


def can_connect(app):
    try:
        with device(app) as phone:
            return bool(phone.get("/"))
    except httpx.TransportError:
        return False


def test_the_network_is_listened_on_only_while_sharing_and_each_share_has_its_own_key(app):
    assert not can_connect(app)
    address, first = share(app)
    assert len(first) >= 43 and address.startswith(f"http://{NETWORK}:") and can_connect(app)
    with device(app) as phone:
        phone.get(address)
        app.call("DELETE", "sharing")
        wait_until(lambda: not can_connect(app))
        assert share(app)[1] != first
        assert phone.get("/api/folder", params={"key": first}).status_code == 401


@pytest.mark.parametrize("host", [NETWORK, sharing.HOST])
def test_all_data_needs_the_key_or_its_cookie(app, host):
    _, key = share(app)
    with device(app, host) as other:
        for wrong in ({}, {"key": ""}, {"key": key[:-1]}, {"key": "é"}):
            assert {other.get(path, params=wrong).status_code for path in DATA} == {401}
            other.get("/", params=wrong)
        assert other.put("/api/family", json={"minutes": 20}).status_code == 401
        assert other.delete("/api/sharing").status_code == 401
        assert other.get("/api/folder", params={"key": key}).status_code == 200
        onward = other.get("/", params={"key": key})
        assert onward.status_code == 303 and key not in str(onward.headers.raw)
        assert onward.headers["referrer-policy"] == "no-referrer"
        assert "HttpOnly" in onward.headers["set-cookie"]
        assert other.get("/api/folder").status_code == 200


def test_the_key_lets_no_other_site_in_and_is_stored_nowhere(app, caplog):
    address, key = share(app)
    caplog.set_level(0, "uvicorn")
    with device(app) as phone:
        phone.get(address)
        for headers in ({"Host": "example.org"}, {"Origin": "http://example.org"}):
            assert phone.get("/api/folder", params={"key": key}, headers=headers).status_code == 403
        assert phone.post("/api/games", json={"seats": PEOPLE}).status_code == 200
    files = [path for path in app.folder.rglob("*") if path.is_file()]
    assert files and not any(key.encode() in path.read_bytes() for path in files)
    assert not any(key in each.getMessage() for each in caplog.records if "uvicorn" in each.name)


def test_no_address_that_the_internet_can_reach_is_listened_on(monkeypatch):
    own = ["172.17.0.1", "8.8.8.8", "127.0.0.1", "169.254.1.1", "192.168.1.7"]
    monkeypatch.setattr(sharing, "_own_addresses", lambda: own)
    assert sharing.local_addresses() == ["192.168.1.7", "172.17.0.1"]


def test_the_flag_prints_the_address_with_its_key_and_a_qr_code(command, tmp_path, monkeypatch):
    monkeypatch.setattr(sharing, "local_addresses", lambda: [NETWORK])
    monkeypatch.setattr("nwsim.app.server.Site.warm_up", lambda _: None)
    monkeypatch.setattr(
        "uvicorn.Server.run", lambda _, listeners: [*(s.close() for s in listeners)]
    )
    printed = command("app", tmp_path, "--share", "--no-browser", "--port", 0).stdout
    assert printed.startswith(f"http://{NETWORK}:") and "/?key=" in printed and "█" in printed


@pytest.mark.long
def test_a_phone_joins_the_game_and_both_show_each_move(app, browser):
    game = app.begin(PEOPLE)
    with browser.new_context() as one, browser.new_context(has_touch=True) as other:
        computer, phone, asked = one.new_page(), other.new_page(), []
        computer.goto(f"{app.address}#play/{game['name']}")
        press(computer, "On a phone")
        press(computer, "Start sharing")
        address = computer.locator("dialog code").inner_text()
        assert computer.get_by_role("img", name="QR code").is_visible()
        press(computer, "Close")
        phone.on("request", lambda request: asked.append(request.headers.get("referer", "")))
        phone.set_viewport_size({"width": 390, "height": 760})
        phone.goto(address)
        phone.get_by_role("button", name="Start the game").tap()
        computer.get_by_role("heading", name="It is Keelin's turn").wait_for()
        assert "key" not in phone.url and asked and not any("key" in each for each in asked)
        press(computer, "Undo")
        phone.get_by_role("button", name="Start the game").wait_for()
