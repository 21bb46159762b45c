"""What a sound file says of itself: its ID3, Vorbis, MP4 or RIFF tags."""

from pathlib import Path

from humdex.core.audio.decode import opened

# Our name for a detail, and FFmpeg's names for it, best first. The rest is about encoders, loudness and shops.
_NAMES = {
    "title": ("title",),
    "artist": ("artist", "author", "album_artist", "performer"),
    "album": ("album",),
    "composer": ("composer",),
    "genre": ("genre",),
    "date": ("date", "year"),
    "track": ("track",),
    "words": ("lyrics", "unsyncedlyrics"),
}


def read_labels(source: bytes | Path) -> list[tuple[str, str]]:
    """Pairs of name and text. Raises as `decode` does."""
    with opened(source) as container:
        # Ogg keeps its tags with the stream; elsewhere a stream's title is only its name among the tracks.
        tags = container.streams.audio[0].metadata if container.format.name == "ogg" else container.metadata
    found = {key.lower().partition("-")[0]: _legible(text) for key, text in tags.items() if text.strip()}
    return [(name, found[key]) for name, keys in _NAMES.items() for key in [key for key in keys if key in found][:1]]


def _legible(text: str) -> str:
    """ID3v1 and RIFF name no encoding, and PyAV escapes what is not UTF-8."""
    data = text.encode(errors="surrogateescape")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
