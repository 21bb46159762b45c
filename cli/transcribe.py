"""`humdex transcribe`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from humdex.cli import options
from humdex.cli.output import answer_each, printable, progress_bars

if TYPE_CHECKING:
    from humdex.core.notation.piece import Format, Transcript

STEM = "{stem}"


def _plan(files: Sequence[str], outputs: Sequence[str], reference: Path | None) -> dict[str, dict[Path, Format]]:
    """Where each recording's notes go. Settled first, so that a slip does not cost an hour's listening."""
    from humdex.core.notation.piece import FORMATS

    formats = {suffix: kind for kind in FORMATS.values() for suffix in kind.suffixes}
    inputs = {Path(file).resolve() for file in (*files, reference) if file}
    taken: set[Path] = set()
    plan: dict[str, dict[Path, Format]] = {file: {} for file in files}
    for file, targets in plan.items():
        for output in outputs:
            path = Path(output.replace(STEM, Path(file).stem))
            if path.suffix.lower() not in formats:
                raise click.BadParameter(f"end {output!r} in one of {', '.join(formats)}", param_hint="-o")
            if path.resolve() in inputs:
                raise click.BadParameter(f"{str(path)!r} is also an input", param_hint="-o")
            if path.resolve() in taken:
                advice = f"put {STEM} in the name, and give recordings different names"
                raise click.BadParameter(f"{str(path)!r} would be written twice: {advice}", param_hint="-o")
            if not path.parent.is_dir():
                raise click.BadParameter(f"there is no folder {str(path.parent)!r}", param_hint="-o")
            taken.add(path.resolve())
            targets[path] = formats[path.suffix.lower()]
    return plan


def _show(file: str, transcript: Transcript, saved: Sequence[Path]) -> None:
    from humdex.core.notation.piece import ScoredTranscript

    click.secho(f"{printable(file)}: {transcript.summary()}", bold=True)
    if saved:
        click.echo(printable(f"  wrote {', '.join(map(str, saved))}"))
    elif transcript.notes:
        _show_notes(transcript)
    if isinstance(transcript, ScoredTranscript):
        scores = transcript.scores
        click.echo(f"  {f'against {scores.reference_notes:,} true notes':26} precision  recall     F1")
        for name, score in ("onset, pitch", scores.onset_pitch), ("onset, pitch, offset", scores.onset_pitch_offset):
            click.echo(f"  {name:26} {score.precision:9.3f} {score.recall:7.3f} {score.f1:6.3f}")


def _show_notes(transcript: Transcript) -> None:
    from humdex.core.melody.key import estimate_key

    key = estimate_key(transcript.melody())
    click.echo("   onset_s  offset_s  note  midi  confidence")
    for note in transcript.notes:
        name = key.spell(note.midi).name
        click.echo(f"{note.onset_s:10.2f}{note.offset_s:10.2f}  {name:4}{note.midi:6}{note.confidence:12.0%}")


@click.command("transcribe")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--method",
    type=click.Choice(["auto", "peaks", "bayes", "svm", "neural"]),  # spelled out to keep numpy out of --help
    default="auto",
    show_default=True,
    envvar="HUMDEX_TRANSCRIBE_METHOD",
    show_envvar=True,
    help="How notes are found.",
)
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="OUT",
    type=click.Path(dir_okay=False, writable=True),
    multiple=True,
    help=f"Save as .json, .csv, .mid, .musicxml, .svg (staff) or .png (piano roll). {STEM} stands for the "
    "recording's name. May be repeated.",
)
@click.option(
    "--reference",
    "reference_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The true notes, as a score or a CSV of onset_s,offset_s,midi. Prints scores, and draws them in a .png.",
)
@options.json
def command(
    files: tuple[str, ...], method: str, outputs: tuple[str, ...], reference_file: Path | None, as_json: bool
) -> None:
    """Write down the notes of each recording."""
    from humdex.core.notation.piece import Piece
    from humdex.core.transcription.transcribe import transcribe

    plan, reference = _plan(files, outputs, reference_file), None
    if reference_file:
        from humdex.cli.reference import read_reference

        reference = read_reference(reference_file)

    def answer(file: str) -> Transcript:
        with progress_bars() as progress:
            piece = Piece(transcribe(Path(file), method, progress), Path(file).stem, reference)
        for path, kind in plan[file].items():
            path.write_bytes(kind.write(piece))
        return piece.transcript

    answer_each(files, answer, lambda file, transcript: _show(file, transcript, list(plan[file])), as_json)
