"""Traditional verses, and their tunes."""

from humdex.core.lyrics.tune import melody_of_beats

TWINKLE = """Twinkle, twinkle, little star,
How I wonder what you are!
Up above the world so high,
Like a diamond in the sky."""
TWINKLE_MIDI = [60, 60, 67, 67, 69, 69, 67, 65, 65, 64, 64, 62, 62, 60, *2 * [67, 67, 65, 65, 64, 64, 62]]
TWINKLE_BEATS = 4 * [1, 1, 1, 1, 1, 1, 2]
TWINKLE_TUNE = melody_of_beats(TWINKLE_MIDI, TWINKLE_BEATS, [0] * 28)
TWINKLE_JSON = [
    {"midi": midi, "duration_beats": beats, "rest_beats": 0}
    for midi, beats in zip(TWINKLE_MIDI, TWINKLE_BEATS, strict=True)
]
SECOND_VERSE = """When the blazing sun is gone,
When he nothing shines upon,
Then you show your little light,
Twinkle, twinkle, all the night."""
SHUFFLED = "star the you twinkle a so how in are little world I like twinkle what sky up the diamond high wonder above"
# As many syllables, with every stress and every pause in another place.
OFFBEAT = """Amazing grace, how sweet the sound
That saved a wretch like me!
I once was lost, but now am found,
Was blind, but now I see."""
