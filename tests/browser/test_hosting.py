"""The dashboard behind nginx on loopback, with the configuration that the manual gives."""

import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing
from http.client import HTTPSConnection

import pytest
from playwright.sync_api import expect

from benchmarks.browser import LOOPBACK_NAME
from tests.browsing import click_point, csv_file, download, forget, load, main, query, upload, visit
from tests.support import ROOT, need

pytestmark = pytest.mark.browser

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
OUTER = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path f; uwsgi_temp_path u; scgi_temp_path s;
    {site}
}}"""


@pytest.fixture(scope="module")
def port(dashboard, tmp_path_factory):
    """The port on which nginx serves the dashboard over TLS."""
    need(NGINX and shutil.which("openssl"), "nginx or openssl is not installed")
    folder = tmp_path_factory.mktemp("nginx")
    certify = (
        f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={LOOPBACK_NAME} -keyout explorer.key -out explorer.pem"
    )
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        free = probe.getsockname()[1]
    (site,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text("utf-8"), re.DOTALL)
    for theirs, ours in {
        "https://explorer.example.org": f"https://{LOOPBACK_NAME}:{free}",
        "explorer.example.org": LOOPBACK_NAME,
        "listen 443": f"listen 127.0.0.1:{free}",
        "http://127.0.0.1:8600": dashboard,
        "/etc/ssl": str(folder),
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    (folder / "nginx.conf").write_text(OUTER.format(site=site))
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            while not (folder / "nginx.pid").exists():  # written once it listens
                assert nginx.poll() is None, "nginx refused the configuration"
                time.sleep(0.05)
            yield free
        finally:
            nginx.terminate()


def test_uploads_stay_with_their_browser_behind_the_proxy(port, page, example):
    rows = example.tables["cohort_orr"].assign(remark="x" * 30_000)  # past nginx's own limit of 1 MB
    site = f"https://{LOOPBACK_NAME}:{port}"
    visit(page, f"{site}/data?release=example")
    upload(page, csv_file(rows, "private.csv"))
    load(page)
    shared = f"{site}/cohort?release={query(page)['release']}"
    visit(page, shared)
    expect(page.get_by_text("Release: private")).to_be_visible()
    click_point(page, "orr", "SIM-T01")
    expect(main(page)).to_contain_text("No source record")
    assert download(page, "cohort_targets").count("SIM-T") == len(rows)
    (cookie,) = (item for item in page.context.cookies() if item["name"] == "gaia_explorer")
    assert (cookie["secure"], cookie["httpOnly"]) == (True, True)

    forget(page)
    visit(page, shared)
    expect(main(page)).to_contain_text("seen only by the browser that sent it")
    page.locator(".st-key-release").get_by_role("button").click()
    expect(page.get_by_role("list", name="Releases")).to_be_visible()
    assert "private" not in page.locator("body").inner_text()


@pytest.mark.parametrize(("name", "status"), [(LOOPBACK_NAME, 200), ("localhost", 403)])
def test_the_proxy_serves_only_its_own_site(port, name, status):
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    with closing(HTTPSConnection("127.0.0.1", port, context=trusting, timeout=30)) as client:
        client.request("GET", "/_stcore/health", headers={"Origin": f"https://{name}:{port}"})
        assert client.getresponse().status == status
