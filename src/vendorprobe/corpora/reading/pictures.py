"""Images, sound, video and fonts, none of which is read."""

import io
import struct
from collections.abc import Iterable

_IMAGES = "png jpg jpeg gif webp avif bmp ico icns tif tiff heic psd"
_SOUND_AND_VIDEO = "mp3 wav ogg oga opus flac aac m4a mp4 m4v mov webm avi mkv mpg mpeg wmv"
IMAGES = tuple(f".{suffix}" for suffix in _IMAGES.split())
MEDIA = (*IMAGES, *(f".{suffix}" for suffix in f"{_SOUND_AND_VIDEO} ttf otf ttc woff woff2 eot".split()))
# Nobody illustrates with this format. Scanners write it.
SCANS = (".tif", ".tiff")
SIGNATURES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"wOFF\0", b"wOF2\0")

# In pixels. A narrower picture is an icon or a badge, and a wider one is damaged.
_NARROWEST, _WIDEST = 200, 65_535


def may_show_text(content: bytes) -> bool:
    """False for what plainly holds none: a small picture, a square one such as a logo, or no picture at all."""
    import imagesize

    try:
        width, height = imagesize.get(io.BytesIO(content))
    except (ValueError, struct.error):
        return False
    return bool(width != height and width >= _NARROWEST and max(width, height) <= _WIDEST)


def are_the_content(files: Iterable[tuple[str, bytes]], documents: int) -> bool:
    """Whether these files have a scan, or as many pictures that may show text as documents."""
    shown = [name.lower() for name, content in files if name.lower().endswith(IMAGES) and may_show_text(content)]
    return len(shown) >= max(1, documents) or any(name.endswith(SCANS) for name in shown)
