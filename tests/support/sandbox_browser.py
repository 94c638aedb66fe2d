"""Drives the sandbox's page in Chromium at a phone's width."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
VIEWPORT = {"width": 390, "height": 844}
TIMEOUT_MILLISECONDS = 60_000
REPOSITORY_ROOT = Path(__file__).parents[2]


@contextmanager
def launch_chromium():
    expect.set_options(timeout=TIMEOUT_MILLISECONDS)
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)


@contextmanager
def start_sandbox(chromium, *arguments):
    """Run `sandtable sandbox` with `arguments`, and yield a `SandboxPage` that shows it."""
    command = [sys.executable, "-m", "bot", "sandbox", "--no-browser", *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=REPOSITORY_ROOT
    ) as process:
        try:
            with chromium.new_page(viewport=VIEWPORT) as page:
                page.set_default_timeout(TIMEOUT_MILLISECONDS)
                page.goto(process.stdout.readline().split()[-1])
                yield SandboxPage(page)
        finally:
            process.terminate()
    assert process.returncode == 0


def is_user_action(response):
    """Return whether `response` answers an action other than the page's report of its size."""
    if not response.url.endswith("/api/action"):
        return False
    return "configure_presentation" not in response.request.post_data


class SandboxPage:
    def __init__(self, page):
        self.page = page
        self.panel = page.locator("article:has(.message-ephemeral-note)").last
        # The page reports its size in an action of its own, and ignores clicks meanwhile.
        page.wait_for_function("() => window.simcordPreview?.lastAction")
        self.wait_until_ready()

    def wait_until_ready(self):
        self.page.wait_for_function("() => window.simcordPreview?.ready")

    @contextmanager
    def expect_action(self):
        """Require the block to send one action, and wait until its result is rendered."""
        with self.page.expect_response(is_user_action) as response:
            yield
        receipt = response.value.json()
        assert receipt["settlement"] == "settled", receipt["diagnostics"]
        self.wait_until_ready()

    def click_control(self, control):
        with self.expect_action():
            control.click()

    def press_button(self, label):
        self.click_control(self.panel.get_by_role("button", name=label, disabled=False).first)

    def open_orders(self):
        name = re.compile("^(Orders|Play or watch)$")
        self.click_control(self.page.get_by_role("button", name=name).last)

    def switch_viewer(self, name):
        with self.expect_action():
            self.page.locator("#viewer-picker").select_option(label=name)

    def run_command(self, name, argument=""):
        composer = self.page.locator("#channel-composer-input")
        composer.fill(f"/{name}")
        self.page.get_by_role("option", name=f"/{name}").first.click()
        if argument:
            self.page.wait_for_timeout(500)  # The option's input takes the focus after a render.
            self.page.keyboard.type(argument)
        send_button = self.page.locator("#send-message")
        expect(send_button).to_be_in_viewport()
        self.click_control(send_button)

    def open_menu(self, placeholder):
        menu = self.panel.get_by_role("combobox", name=placeholder)
        menu.click()
        self.wait_until_ready()
        assert menu.get_attribute("aria-expanded") == "true", f"{placeholder!r} did not open"

    def get_ticked_labels(self):
        """Return the labels of the open menu's options that show a tick."""
        ticked = self.panel.get_by_role("option").filter(has=self.page.locator(".option-check"))
        return ticked.locator(".option-label").all_inner_texts()

    def choose_options(self, placeholder, *labels):
        """Leave exactly the options that start with `labels` selected in a menu, and submit."""
        self.open_menu(placeholder)
        options = self.panel.get_by_role("option")
        if self.panel.get_by_role("listbox").get_attribute("aria-multiselectable") == "false":
            [label] = labels
            self.click_control(options.filter(has_text=re.compile(f"^{re.escape(label)}")).first)
            return
        for option in options.all():
            is_selected = option.get_attribute("aria-selected") == "true"
            if is_selected != option.inner_text().startswith(labels):
                option.click()
        self.click_control(self.panel.get_by_role("button", name="Apply"))
