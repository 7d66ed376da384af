"""From a path to text: decompression, the encoding and line ends."""

import bz2
import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pacsvm.formats.atomic import PathLike
from pacsvm.formats.limits import check_limit

_COMPRESSIONS = {rb"\x1f\x8b": gzip, rb"BZh[1-9]1AY": bz2, rb"\xfd7zXZ": lzma}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Put the file's name before the message of any error about its content."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def read_bytes(path: PathLike) -> bytes:
    """The file's content, unpacked if its first bytes say that it is compressed."""
    chunks, size = [], 0
    with Path(path).open("rb") as raw:
        start = raw.peek(8)
        codec = next((c for magic, c in _COMPRESSIONS.items() if re.match(magic, start)), None)
        file = raw if codec is None else codec.open(raw)
        try:
            while chunk := file.read(2**22):
                size += len(chunk)
                check_limit("bytes, once unpacked", size)
                chunks.append(chunk)
        except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
            raise ValueError(f"the file is damaged or cut short ({error})") from None
    return b"".join(chunks)


def decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, with every line ending in a newline alone, and a warning if we had to guess."""
    chosen, warnings = encoding or _unicode_encoding(content), []
    try:
        text = content.decode(chosen)
    except LookupError:
        raise ValueError(f"--encoding {encoding!r} is not a known encoding") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        if encoding or chosen != "utf-8":
            raise ValueError(f"line {line} is not {chosen}; name the right --encoding") from None
        text = content.decode("latin-1").translate(_WINDOWS)
        warnings.append(
            f"Line {line} is not UTF-8, so the file was read as Windows-1252. If names look "
            "wrong, use --encoding."
        )
    text = text.replace("\ufeff", "").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if (place := text.find("\0")) >= 0:
        line = text.count("\n", 0, place) + 1
        raise ValueError(f"line {line} holds a NUL byte: this is not text, or it needs --encoding")
    check_limit("lines", text.count("\n"))
    return text, warnings


def _unicode_encoding(content: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    even, odd = content[:400:2], content[1:400:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 10:
            return encoding
    return "utf-8"


# Windows-1252 leaves five bytes undefined; keeping them distinct keeps distinct labels distinct.
_WINDOWS = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 160)}
