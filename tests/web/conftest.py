"""A browser and a plain file server for the site that packaging/web has built."""

import wave

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from browser import SCALE, WEBGPU_FLAGS, Studio, chromium, served

RATE_HZ = 48_000
DESKTOP = {"viewport": {"width": 1100, "height": 640}, "device_scale_factor": SCALE}
PHONE = {
    "viewport": {"width": 390, "height": 750},
    "has_touch": True,
    "is_mobile": True,
    "device_scale_factor": SCALE,
}
# What the fake microphone hears every two seconds: an A4 that is 25 cents flat.
TAP_HZ = 440 * 2 ** (-25 / 1200)


@pytest.fixture(scope="session")
def address():
    with served() as address:
        yield address


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright, tmp_path_factory):
    age_s = np.maximum(np.arange(2 * RATE_HZ) / RATE_HZ - 0.45, 0)
    noise = 3e-4 * (np.random.default_rng(1).random(age_s.size) - 0.5)
    tap = 0.4 * np.sin(2 * np.pi * TAP_HZ * age_s) * np.exp(-7 * age_s) + noise
    path = tmp_path_factory.mktemp("microphone") / "tap.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        file.writeframes((32767 * tap).astype("<i2").tobytes())
    return chromium(
        playwright,
        "--autoplay-policy=document-user-activation-required",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={path}",
    )


@pytest.fixture
def visitor(browser, address):
    """Makes tabs that have never been to the site. None may fail, or ask another server."""
    tabs, requests = [], []

    def new_tab(is_phone=False):
        permissions = ["microphone", "clipboard-read", "clipboard-write"]
        context = browser.new_context(**(PHONE if is_phone else DESKTOP), permissions=permissions)
        context.on("request", lambda request: requests.append(request.url))
        tabs.append(Studio(context.new_page(), is_touched=is_phone))
        return tabs[-1]

    yield new_tab
    for tab in tabs:
        tab.page.context.close()
    assert [error for tab in tabs for error in tab.errors] == []
    assert [url for url in requests if not url.removeprefix("blob:").startswith(address)] == []


@pytest.fixture
def studio(visitor, address):
    return visitor().visit(address)


@pytest.fixture
def webgpu_studio(playwright, address):
    browser = chromium(playwright, *WEBGPU_FLAGS)
    studio = Studio(browser.new_page(**DESKTOP)).visit(address)
    yield studio
    browser.close()
    assert studio.errors == []
