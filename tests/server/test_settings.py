import pytest
from click.testing import CliRunner

from humdex.cli.main import main
from humdex.server.settings import base_url, origins


def test_addresses_are_spelled_as_browsers_send_them():
    typed = "https://Archive.example:443/, http://localhost:3000  https://bücher.example/shelf"
    assert origins(typed) == ("https://archive.example", "http://localhost:3000", "https://xn--bcher-kva.example")
    assert base_url("https://archive.example/tunes") == "https://archive.example/tunes/"


@pytest.mark.parametrize(
    ("environment", "named"),
    [
        ({"HUMDEX_PORT": "70000"}, "HUMDEX_PORT"),
        ({"HUMDEX_VISITORS": "write"}, "HUMDEX_VISITORS"),
        ({"HUMDEX_PUBLIC_URL": "archive.example/tunes"}, "HUMDEX_PUBLIC_URL"),
        ({"HUMDEX_ALLOWED_ORIGINS": "https://a.example;script-src"}, "HUMDEX_ALLOWED_ORIGINS"),
        ({"HUMDEX_TRUSTED_PROXIES": "nginx"}, "HUMDEX_TRUSTED_PROXIES"),
        ({"HUMDEX_TOKEN": "same", "HUMDEX_READ_TOKEN": "same"}, "must differ"),
        ({"HUMDEX_TOKEN": "two words"}, "ASCII"),
    ],
)
def test_a_bad_setting_is_named_before_a_library_is_made(tmp_path, environment, named):
    result = CliRunner().invoke(main, ["serve", "--library", str(tmp_path / "new")], env=environment)
    assert result.exit_code != 0
    assert named in result.stderr
    assert not (tmp_path / "new").exists()
