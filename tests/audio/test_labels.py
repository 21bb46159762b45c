import pytest

from humdex.core.audio.decode import decode
from humdex.core.audio.excerpt import excerpt
from humdex.core.audio.labels import read_labels
from humdex.core.errors import HumdexError
from tests.audio.files import encoded, sine

TAGS = {"title": "Água de Beber 水", "artist": "Björk", "album": "<b>Live</b>"}
TONE = sine(440, 1)


@pytest.mark.parametrize(
    ("container", "codec"),
    [("mp3", "libmp3lame"), ("ipod", "aac"), ("flac", "flac"), ("ogg", "libopus"), ("wav", "pcm_s16le")],
)
def test_tags_are_read_from_every_kind_of_file(container, codec):
    assert dict(read_labels(encoded(TONE, container=container, codec=codec, tags=TAGS))) == TAGS
    assert read_labels(encoded(TONE, container=container, codec=codec)) == []


def test_the_album_artist_stands_in_for_a_missing_one():
    tags = {"ALBUMARTIST": "The Band", "TITLE": " "}
    assert read_labels(encoded(TONE, container="flac", codec="flac", tags=tags)) == [("artist", "The Band")]


def test_an_old_tag_in_a_windows_code_page_is_legible():
    fields = b"".join(text.encode("cp1252").ljust(30, b"\0") for text in ("Café", "Motörhead", ""))
    sound = encoded(TONE, container="mp3", codec="libmp3lame", options={"id3v2_version": "0"})
    assert dict(read_labels(sound + b"TAG" + fields + bytes(34) + b"\xff")) == {"title": "Café", "artist": "Motörhead"}


@pytest.mark.parametrize("scheme", ["drms", "aavd", "cenc"])
def test_a_protected_file_is_called_so(scheme):
    if scheme == "cenc":
        keys = {"encryption_scheme": "cenc-aes-ctr", "encryption_key": "00" * 16, "encryption_kid": "11" * 16}
        file = encoded(TONE, container="mp4", codec="aac", options=keys)
    else:
        file = encoded(TONE, container="ipod", codec="aac").replace(b"mp4a", scheme.encode())
    for read in (lambda: decode(file, 60), lambda: excerpt(file, 0, 1)):
        with pytest.raises(HumdexError, match="copy-protected") as caught:
            read()
        assert caught.value.code == "protected"
