import http.client
import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.xdist_group("browser")

ODD = "<b>$x_1$"
HEADER = f"@relation r\n@attribute '{ODD}' numeric\n@attribute class {{'{ODD}',no}}\n@data\n"


def test_open_a_broken_file_and_recover(screen, tmp_path):
    path = tmp_path / "survey.arff"
    path.write_text(f"{HEADER}1,no\nmany,no\n")
    screen.upload(path)
    expect(screen.errors).to_contain_text("many")
    expect(screen.errors).to_contain_text("line 6", ignore_case=True)

    path.write_text(f"{HEADER}1,no\n2,no\n3,'{ODD}'\n")
    screen.click("File or folder")
    screen.fill("Path", str(path))
    screen.click("Open")
    screen.see("3 rows, 1 attribute, 2 classes")
    screen.see_figure()
    expect(screen.errors).to_have_count(0)

    screen.tab("Rows")
    expect(screen.visible("thead th")).to_have_text(["row", ODD, "class"])
    expect(screen.root.locator("b, mjx-container")).to_have_count(0)


def answer(server, path):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.getheader("Location", "").partition("?")[0]
    finally:
        connection.close()


def test_the_server_refuses_a_request_without_its_token(app):
    assert urlsplit(app.url).hostname == "127.0.0.1"
    assert answer(app, "/") == (302, "/login")
    assert answer(app, "/?token=mistyped") == (302, "/login")
    kernel = "/api/kernels/0-0-0-0-0"
    assert answer(app, kernel)[0] == 403
    assert answer(app, f"{kernel}?token={app.token}")[0] == 404


def test_leaving_the_page_ends_its_kernel(app, app_screen):
    page = app_screen.page
    settings = json.loads(page.locator("#jupyter-config-data").text_content())
    kernel = f"/api/kernels/{settings['kernelId']}?token={app.token}"
    assert answer(app, kernel)[0] == 200
    page.goto("about:blank")
    for _ in range(120):
        if answer(app, kernel)[0] == 404:
            return
        page.wait_for_timeout(500)
    pytest.fail("The kernel outlived its page.")
