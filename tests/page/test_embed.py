"""The embed as the manual sets it up: humdex behind nginx under /tunes/, framed by a site on another origin."""

import re
import shutil
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.page.driving import button, found, go_to, hum_of, sign_in

DOCS = Path(__file__).parents[2] / "docs"
SNIPPET = re.search(r"```html\n(.*?)```", (DOCS / "page.md").read_text("utf-8"), re.DOTALL)[1]
LOCATION = re.search(r"```nginx\n(.*?)```", (DOCS / "serving.md").read_text("utf-8"), re.DOTALL)[1]
CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    server {{
        listen 127.0.0.1:{proxy_port};
        {location}
    }}
    server {{
        listen 127.0.0.1:{site_port};
        root site;
    }}
}}
"""


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


@pytest.fixture
def sites(demo_library, serve, tmp_path):
    """The addresses of humdex and of the archive that frames it."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not nginx:
        pytest.skip("nginx is not installed")
    proxy_port, site_port = free_ports()
    humdex, archive = f"http://127.0.0.1:{proxy_port}/tunes/", f"http://localhost:{site_port}"
    upstream = serve(demo_library, public_url=humdex, allowed_origins=(archive,))
    (tmp_path / "site").mkdir()
    snippet = SNIPPET.replace("https://example.org/tunes/", humdex)
    (tmp_path / "site" / "index.html").write_text(f'<!doctype html><link rel="icon" href="data:,">{snippet}')
    location = LOCATION.replace("http://127.0.0.1:8440", upstream.rstrip("/"))
    (tmp_path / "nginx.conf").write_text(CONFIG.format(proxy_port=proxy_port, site_port=site_port, location=location))

    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        while process.poll() is None and not (tmp_path / "nginx.pid").exists():  # written once it listens
            time.sleep(0.05)
        yield humdex, archive
        process.terminate()


def test_a_hum_is_found_in_the_frame(tab, sites, microphone):
    humdex, archive = sites
    microphone.write_bytes(hum_of("Jingle Bells"))
    tab.goto(archive)
    frame = tab.frame_locator("iframe")
    button(frame, "Record").click()
    expect(found(frame)).to_have_text("Jingle Bells")
    expect(frame.get_by_role("navigation")).to_have_count(0)

    tab.goto(f"{humdex}embed?where=region:Kent")
    expect(tab.get_by_text("Options · 1 filter")).to_be_visible()


def test_the_whole_page_stays_under_the_prefix(tab, sites):
    paths = []
    tab.on("request", lambda request: paths.append(urlsplit(request.url).path))
    page = sign_in(tab, sites[0])
    go_to(page, "Catalog")
    expect(page.locator(".song").first).to_be_visible()
    page.get_by_role("link", name="API reference").click()
    expect(page.get_by_text("/api/v1/search")).to_be_visible()
    assert all(path.startswith("/tunes/") for path in paths)
