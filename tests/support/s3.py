"""A real S3-compatible server, SeaweedFS, on free loopback ports. Every call blocks."""

import json
import subprocess
import time
from pathlib import Path

from obstore.store import S3Store

from tests.support.ports import HOST, free_port
from tests.support.process import Child

BUCKET = "estoc"
KEYS = {"AWS_ACCESS_KEY_ID": "estoc-tests", "AWS_SECRET_ACCESS_KEY": "a secret of the tests"}
_PARTS = ("master", "volume", "filer", "s3")


class S3Server(Child):
    """`url` is for `--blobs`, with `KEYS` in the environment."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._ports = {f"{part}.port{kind}": free_port() for part in _PARTS for kind in ("", ".grpc")}
        self.port = self._ports["s3.port"]
        self._endpoint = f"http://{HOST}:{self.port}"
        self.url = f"s3://{BUCKET}/fights?endpoint={self._endpoint}"

    def __enter__(self):
        key, secret = KEYS.values()
        user = {
            "name": "estoc",
            "credentials": [{"accessKey": key, "secretKey": secret}],
            "actions": ["Admin"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [user]}))
        options = self._ports | {
            "dir": self.folder,
            "ip": HOST,
            "ip.bind": HOST,
            "master.peers": "none",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 32,
            "s3": "true",
            "s3.config": self.folder / "s3.json",
            "s3.port.iceberg": 0,
        }
        with (self.folder / "weed.log").open("w") as log:
            command = ["weed", "server", *(f"-{name}={value}" for name, value in options.items())]
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        try:
            self._wait_for_a_first_write()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def _wait_for_a_first_write(self):
        """An admin's first write makes the bucket."""
        key, secret = KEYS.values()
        bucket = S3Store(
            BUCKET,
            endpoint=self._endpoint,
            access_key_id=key,
            secret_access_key=secret,
            client_options={"allow_http": True},
            retry_config={"max_retries": 0},
        )
        deadline = time.monotonic() + 90
        while True:
            try:
                return bucket.put("ready", b"yes")
            except Exception:
                assert self.running and time.monotonic() < deadline, (self.folder / "weed.log").read_text()
                time.sleep(0.1)
