"""The interactive shell, on a pseudo-terminal."""

import os
import select
import subprocess
import termios
import time
from pathlib import Path

import pytest

PROMPT = "lakelet (default)> "


class Terminal:
    def __init__(self, lakelet, home):
        self.descriptor, child = os.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *lakelet.command()],
            stdin=child,
            stdout=child,
            stderr=child,
            env={**lakelet.environment(), "HOME": str(home), "TERM": "xterm"},
        )
        os.close(child)
        self.unread = ""
        self.expect(PROMPT)

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def expect(self, text):
        """Returns the output up to the text."""
        while text not in self.unread:
            assert select.select([self.descriptor], [], [], 20)[0], self.unread
            self.unread += os.read(self.descriptor, 65536).decode()
        before, _, self.unread = self.unread.partition(text)
        if text == PROMPT:
            self.wait_until_reading()
        return before

    def wait_until_reading(self):
        """Control keys reach the editor only once it has set up the terminal and waits."""
        status = Path(f"/proc/{self.process.pid}/status")
        deadline = time.monotonic() + 20
        while "(sleeping)" not in status.read_text():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def run(self, keys):
        self.type(keys + "\n")
        output = self.expect("Time taken")
        self.expect(PROMPT)
        return output


@pytest.fixture
def open_terminal(lakelet, tmp_path):
    opened = []

    def start():
        opened.append(Terminal(lakelet, tmp_path))
        return opened[-1]

    yield start
    for terminal in opened:
        terminal.process.kill()
        terminal.process.wait()
        os.close(terminal.descriptor)


def test_errors_do_not_end_the_shell(open_terminal):
    terminal = open_terminal()
    terminal.type("SELECT nope;\n")
    terminal.expect("Error: ")
    terminal.expect(PROMPT)
    assert "| 42 |" in terminal.run("SELECT 6 *\n7 AS n;")
    terminal.type("exit;\n")
    assert terminal.process.wait(timeout=20) == 0


def test_ctrl_c_cancels_only_the_statement_or_the_line(open_terminal):
    terminal = open_terminal()
    terminal.type("SELECT sum(id) FROM range(1000000000000);\n")
    terminal.expect("\r\x1b[K0.")  # The progress line.
    terminal.type("\x03")
    terminal.expect("cancelled")
    terminal.expect(PROMPT)
    terminal.type("SELECT 'half\n")
    terminal.expect("   > ")
    terminal.type("typed")
    terminal.expect("typed")
    terminal.wait_until_reading()
    terminal.type("\x03")
    terminal.expect(PROMPT)
    assert "| 2 |" in terminal.run("SELECT 1 + 1 AS n;")


def test_completion(lakelet, open_terminal):
    lakelet.sql("CREATE TABLE journeys USING hudi AS SELECT 42 AS kilometres")
    assert " 84 |" in open_terminal().run("sele\t kilometres * 2 FROM jou\t WHERE kil\t > 0;")


def test_history_lasts_and_holds_no_secrets(open_terminal, tmp_path):
    first = open_terminal()
    first.run("SELECT 6 * 7 AS n;")
    first.run("SET fs.s3a.secret.key=hunter2;")
    first.type("\x04")
    assert first.process.wait(timeout=20) == 0
    assert "hunter2" not in (tmp_path / ".lakelet_history").read_text()
    assert "| 42 |" in open_terminal().run("\x1b[A")


def test_termination_restores_the_terminal(open_terminal):
    terminal = open_terminal()
    terminal.type("typed")
    terminal.expect("typed")
    terminal.wait_until_reading()
    terminal.process.terminate()
    assert terminal.process.wait(timeout=20) == 143
    assert termios.tcgetattr(terminal.descriptor)[3] & termios.ECHO
