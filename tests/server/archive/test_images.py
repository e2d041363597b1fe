"""A session's images, through the real routes, in each kind of blob store."""

import zlib
from hashlib import sha256
from io import BytesIO
from unittest.mock import AsyncMock

import httpx
import pytest
from PIL import ExifTags, Image

from estoc_protocol.errors import Refusal
from estoc_server.archive.store import open_with_archive
from estoc_server.backups.files import Backup, check_whole, restore, saved_sessions
from estoc_server.images import storage
from estoc_server.images.checking import IMAGE_BYTES_MAX, check_image, media_type_of
from estoc_server.images.storage import Images
from estoc_server.sessions.creating import NewLog
from estoc_server.stores.blobs import prefix_of
from estoc_server.stores.interface import SessionKey
from tests.server.peers import Party


def picture(format="PNG", size=(40, 30), **options):
    Image.radial_gradient("L").resize(size).save(file := BytesIO(), format, **options)
    return file.getvalue()


def claiming(width, height):
    """A small PNG whose header gives another size."""
    png = picture()
    header = b"IHDR" + width.to_bytes(4) + height.to_bytes(4) + png[24:29]
    return png[:12] + header + zlib.crc32(header).to_bytes(4) + png[33:]


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_an_image_is_told_by_its_bytes(format):
    info = check_image(content := picture(format))
    assert (info.image, info.width, info.height) == (sha256(content).hexdigest(), 40, 30)
    assert info.media_type == media_type_of(content) == f"image/{format.lower()}"
    with pytest.raises(Refusal, match=r"damaged or cut short|not a PNG"):
        check_image(content[: len(content) * 3 // 4])


def test_a_phone_s_photo_has_the_size_that_a_browser_shows():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    info = check_image(picture("MPO", exif=exif, save_all=True, append_images=[Image.new("L", (4, 3))]))
    assert (info.media_type, info.width, info.height) == ("image/jpeg", 30, 40)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a PNG, JPEG or WebP"),
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a PNG, JPEG or WebP"),
        (picture("GIF"), "not a PNG, JPEG or WebP"),
        (picture(save_all=True, append_images=[Image.new("L", (40, 30))]), "cannot be animated"),
        (claiming(8193, 1), "at most 8192 pixels"),
        (claiming(7000, 7000), "40 million pixels"),
        (claiming(100_000, 100_000), "at most 8192 pixels"),
    ],
    ids=range(7),
)
def test_anything_else_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        check_image(content)


async def test_an_image_s_life(node, store, tmp_path, monkeypatch):
    content = picture()
    image = sha256(content).hexdigest()
    async with Party(await node()) as party, httpx.AsyncClient(trust_env=False, timeout=60) as http:
        other, key = await node(), SessionKey("default", party.session)

        def ask(method, token, path="", session=party.session, on=party.server, lang="en", **options):
            headers = {"Accept-Language": lang} | ({"Authorization": f"Bearer {token}"} if token else {})
            url = f"{on.http_url}v1/sessions/{session}/images{path}"
            return http.request(method, url, headers=headers, **options)

        gm, ann = party.token("gm"), party.token("ann")
        assert (await ask("POST", ann, content=content)).status_code == 403
        added = await ask("POST", gm, content=content)
        described = {
            "image": image,
            "media_type": "image/png",
            "width": 40,
            "height": 30,
            "bytes": len(content),
        }
        assert (added.status_code, added.json()) == (201, described)
        refused = (await ask("POST", gm, content=b"GIF89a", lang="fr-CA")).json()
        assert refused["code"] == "invalid" and refused["detail"].startswith("Ce n’est pas une image")
        assert "16 MiB" in (await ask("POST", gm, content=bytes(IMAGE_BYTES_MAX + 1))).json()["detail"]
        monkeypatch.setattr(storage, "SESSION_IMAGES_MAX", 1)
        assert (await ask("POST", gm, content=picture("JPEG"))).json()["code"] == "limit"
        assert (await ask("POST", gm, content=content)).status_code == 201

        fetched = await ask("GET", ann, f"/{image}", on=other)
        assert (fetched.content, fetched.headers["Content-Type"]) == (content, "image/png")
        seated = await party.join("gm")
        await party.join("bob")
        await seated.play("remove_seat", seat="bob")
        strangers = [None, "x", party.token("bob"), other.mint("gm", session="another", seat="gm")]
        strangers.append(other.mint("admin", tenant="another"))
        statuses = [(await ask("GET", token, f"/{image}")).status_code for token in strangers]
        assert statuses == [401, 401, 403, 403, 404]
        assert (await ask("GET", ann, "/" + "0" * 64)).status_code == 404
        assert (await ask("DELETE", ann, f"/{image}")).status_code == 403

        seq = (await seated.play("set_map", image=image, width=4000, height=3000))["seq"]
        before = await store.blobs.sizes(key.tenant)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(NewLog, "save", AsyncMock(side_effect=Refusal("unavailable", "the store is down")))
            assert (await seated.ask("fork", seq=seq))["code"] == "unavailable"
        assert await store.blobs.sizes(key.tenant) == before
        fork = await seated.get("fork", seq=seq)
        await store.archive(key)
        lines = b"".join([chunk async for chunk in Backup(store).chunks()]).splitlines(keepends=True)
        assert check_whole(lines) >= 2
        async with open_with_archive(f"sqlite://{tmp_path}/new.db", tmp_path) as new:
            for saved in saved_sessions(lines):
                assert saved.kept.session != fork["session"] or await restore(new, saved)
            assert await Images(new.blobs, SessionKey("default", fork["session"])).get(image) == content

        await store.blobs.put(f"{prefix_of(key)}/images/{image}", content[:-1])
        assert (await ask("GET", ann, f"/{image}")).json()["code"] == "unreadable"
        await party.admin.get("delete")
        assert await store.blobs.sizes(prefix_of(key)) == {}
        in_fork = {"token": fork["gm_token"], "path": f"/{image}", "session": fork["session"]}
        assert (await ask("GET", **in_fork)).content == content
        assert (await ask("DELETE", **in_fork)).status_code == 204
        assert (await ask("GET", **in_fork)).status_code == 404
