import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from humdex.fixtures.demo import CATALOG, SAMPLE_TITLE, sample_hum

HUMDEX = Path(sys.executable).with_name("humdex")


@pytest.mark.skipif(not find_spec("torch"), reason="needs the train extra")
def test_search_can_be_retrained_on_a_users_catalog(tmp_path):
    def humdex(*arguments, **settings):
        env = os.environ | {"HUMDEX_LIBRARY": str(tmp_path / "library")} | settings
        return subprocess.run([HUMDEX, *arguments], env=env, capture_output=True, text=True, check=True).stdout

    models, hum = tmp_path / "models", tmp_path / "hum.wav"
    hum.write_bytes(sample_hum())
    humdex("index", CATALOG)
    shipped = json.loads(humdex("search", hum, "--json"))["results"]
    humdex("train", "search", "--out", models, "--scale", "0.008")
    own = json.loads(humdex("search", hum, "--json", HUMDEX_SEARCH_MODEL=str(models)))["results"]
    assert own[0]["title"] == SAMPLE_TITLE
    assert [result["id"] for result in own] != [result["id"] for result in shipped]
