"""Staff notation as a picture, engraved by Verovio."""

from importlib.resources import files

import verovio

from humdex.core.errors import HumdexError

SCALE_PERCENT = 40  # puts the staff's lines 7 px apart
TALLEST_PAGE = 60_000  # Verovio's limit


def staff_svg(musicxml: bytes, width_px: int) -> bytes:
    """Only for MusicXML that we wrote: Verovio can abort the process on a damaged score."""
    engraver = verovio.toolkit(False)
    engraver.setResourcePath(str(files(verovio) / "data"))  # its default holds only on the thread that imported it
    engraver.setOptions(
        {
            "scale": SCALE_PERCENT,
            "pageWidth": width_px * 100 // SCALE_PERCENT,
            "pageHeight": TALLEST_PAGE,
            "adjustPageHeight": True,
            "pageMarginLeft": 20,
            "pageMarginRight": 20,
            "staffLineWidth": 0.25,  # thinner ones fade on a screen
            "defaultBottomMargin": 2.5,  # lifts the tempo mark clear of the time signature
            "header": "none",
            "footer": "none",
            "xmlIdChecksum": True,  # the same notes give the same file
        }
    )
    engraver.loadData(musicxml.decode())
    if engraver.getPageCount() > 1:
        raise HumdexError("too_long", "There are too many bars for one picture. MusicXML holds them all.")
    return engraver.renderToSVG(1).encode()
