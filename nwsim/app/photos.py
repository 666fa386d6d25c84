"""A photo of the board, to draw over."""

import io

from nwsim.app.folder import PHOTO, Folder
from nwsim.errors import InputError
from nwsim.language import tr

PHOTO_PIXELS, MOST_PHOTO_PIXELS = 2_000, 80_000_000


def save_photo(folder: Folder, name: str, content: bytes) -> None:
    """It is made anew, so that nothing but its pixels is kept."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(content), formats=("JPEG", "PNG", "WEBP")) as photo:
            if photo.width * photo.height > MOST_PHOTO_PIXELS:
                raise ValueError
            photo.thumbnail((PHOTO_PIXELS, PHOTO_PIXELS))
            ImageOps.exif_transpose(photo).convert("RGB").save(small := io.BytesIO(), "JPEG")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(
            tr(
                "that is not a JPEG, PNG or WebP photo of at most {most} megapixels.",
                most=MOST_PHOTO_PIXELS // 10**6,
            )
        ) from None
    folder.write(PHOTO, name, small.getvalue())
