"""The photo of a box's board. One that is replaced or removed is set aside, for an undo."""

import io
import warnings
from contextlib import suppress
from typing import TYPE_CHECKING

from nwsim.app.folder import EARLIER_PHOTO, PHOTO, Folder, Outdated
from nwsim.errors import InputError
from nwsim.language import tr

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

PHOTO_PIXELS, MOST_PHOTO_PIXELS = 2_000, 80_000_000
_ORIENTATION = 0x0112


def change_photo(folder: Folder, name: str, version: str, content: bytes | None) -> str:
    """Only over that version. With no content it is removed. Returns the new version."""
    with folder.locked():
        if folder.version(PHOTO, name) != version:
            raise Outdated(tr("the photo was changed elsewhere, perhaps on another device."))
        if version:
            (earlier := folder.path(EARLIER_PHOTO, version)).parent.mkdir(exist_ok=True)
            folder.path(PHOTO, name).replace(earlier)
        return "" if content is None else folder.write(PHOTO, name, content)


def as_jpeg(content: bytes) -> bytes:
    """Small, upright and on white, with nothing but its pixels."""
    from PIL import Image, ImageOps

    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about damaged tags, which are left behind
            Image.open(io.BytesIO(content), formats=("JPEG", "PNG", "WEBP")) as photo,
        ):
            if photo.width * photo.height > MOST_PHOTO_PIXELS:
                raise ValueError
            photo.draft(None, (PHOTO_PIXELS, PHOTO_PIXELS))
            plain = _on_white(photo)
            with suppress(Exception):  # Pillow's errors for damaged tags are of many kinds
                plain.getexif()[_ORIENTATION] = int(photo.getexif()[_ORIENTATION])
                plain = ImageOps.exif_transpose(plain)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(
            tr(
                "that is not a JPEG, PNG or WebP photo of at most {most} megapixels.",
                most=MOST_PHOTO_PIXELS // 10**6,
            )
        ) from None
    plain.save(small := io.BytesIO(), "JPEG", quality=85)
    return small.getvalue()


def _on_white(photo: "Picture") -> "Picture":
    from PIL import Image, ImageCms

    profile = photo.info.get("icc_profile")
    if photo.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to white
        photo = photo.point(lambda value: value / 256).convert("L")
    if photo.mode != "CMYK":
        photo = photo.convert("RGBA" if photo.has_transparency_data else "RGB")
    photo.thumbnail((PHOTO_PIXELS, PHOTO_PIXELS))
    mask = photo.getchannel("A") if photo.mode == "RGBA" else None
    if profile:
        with suppress(OSError, ImageCms.PyCMSError):
            own, usual = (
                ImageCms.getOpenProfile(io.BytesIO(profile)),
                ImageCms.createProfile("sRGB"),
            )
            photo = ImageCms.profileToProfile(photo, own, usual, outputMode="RGB") or photo
    plain = Image.new("RGB", photo.size, "white")
    plain.paste(photo.convert("RGB"), mask=mask)
    return plain
