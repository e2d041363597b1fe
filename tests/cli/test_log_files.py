"""What the commands that read a log make of the other files that they read and write."""

import json
import os

import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from estoc_cli.main import main
from estoc_protocol.receipts import signed_text
from tests.server.history.logs import KEPT, kept

LOG = KEPT / "d10.jsonl"


def estoc(*arguments, charset="utf-8"):
    return CliRunner(charset).invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_forged_receipt_does_not_make_an_honest_log_tampered(tmp_path):
    key, session, other = Ed25519PrivateKey.generate(), json.loads(kept("d10")[0])["session"], "a" * 64
    receipt = {"session": session, "seq": 3, "hash": other, "key": key.public_key().public_bytes_raw().hex()}
    self_signed = key.sign(signed_text(session, 3, other)).hex()
    for signature, options in (("0" * 128, ()), (self_signed, ("--key", "b" * 64))):
        (file := tmp_path / "receipt.json").write_text(json.dumps(receipt | {"signature": signature}))
        result = estoc("audit", LOG, "--receipt", file, "--json", *options)
        verdicts = [json.loads(line)["verdict"] for line in result.stdout.splitlines()]
        assert (result.exit_code, verdicts) == (1, ["sound", "forged"])


def test_a_page_does_not_replace_its_log_or_its_image(tmp_path):
    (log := tmp_path / "fight.jsonl").write_bytes(LOG.read_bytes())
    (image := tmp_path / "map.png").write_bytes(b"the only copy")
    for out in (log, image):
        assert "would overwrite" in estoc("replay", log, "--image", image, "--html", out).stderr
    assert (log.read_bytes(), image.read_bytes()) == (LOG.read_bytes(), b"the only copy")


def test_a_page_is_not_made_from_what_can_be_read_only_once(tmp_path):
    assert "from a pipe" in estoc("replay", os.devnull, "--html", tmp_path / "page.html").stderr


def test_receipts_nested_too_deep_are_unreadable(tmp_path):
    (file := tmp_path / "receipt.json").write_text('{"receipt":' + "[" * 100_000 + "]" * 100_000 + "}")
    assert estoc("audit", LOG, "--receipt", file).exit_code == 2


@pytest.mark.parametrize("command", ["replay", "stats"])
def test_output_in_a_windows_code_page_escapes_what_it_lacks(command):
    result = estoc(command, KEPT / "d10-2.2-format2.jsonl", charset="cp1252")
    assert result.exit_code == 0 and "\\u" in result.stdout
