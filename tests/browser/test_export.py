"""Downloads, over a connection that is slow or fails."""

from playwright.sync_api import expect

from tests.support.pages import card, fill, go


def test_a_download_holds_the_latest_choice_says_why_it_failed_and_comes_once(app):
    page, held, saved = app.page, [], []
    app.more("Export")
    assert b"never told apart" in app.download("SVG").lower()

    app.press("All rounds")
    page.route("**/_view/results", lambda route: held.append(route), times=1)
    page.get_by_label("Verdicts").uncheck()
    with page.expect_download() as download:
        app.press("SVG")
    assert download.value.suggested_filename == "figure.svg"
    assert b"never told apart" not in download.value.path().read_bytes().lower()
    held.pop().continue_()
    app.close_dialog()
    app.more("Export")
    expect(page.get_by_role("button", name="All rounds", pressed=True)).to_be_visible()
    expect(page.get_by_label("Verdicts")).not_to_be_checked()

    alert = page.get_by_role("alert")
    for answer, cause in [
        (lambda route: route.abort(), "cannot be reached"),
        (lambda route: route.fulfill(status=413, content_type="text/html", body="<p>"), "413"),
        (lambda route: route.fulfill(status=502, content_type="text/html", body="<p>"), "502"),
    ]:
        page.route("**/_view/act", answer, times=1)
        app.press("SVG")
        expect(alert).to_contain_text(cause)
        assert b"<svg" in app.download("SVG")
        expect(alert).to_have_count(0)

    page.on("download", lambda download: saved.append(download.suggested_filename))
    page.route("**/_view/act", lambda route: held.append(route), times=1)
    app.press("TikZ")
    expect(app.dialog.locator(".shell")).to_have_attribute("data-state", "waiting")
    app.close_dialog()
    go(page, "Aggregators")
    fill(page, "Neighbours of A", "7")
    expect(card(page, "sum")).to_contain_text("7")
    with page.expect_download() as download:
        held.pop().continue_()
    assert b"tikzpicture" in download.value.path().read_bytes()
    assert (held, saved) == ([], ["figure.tex"])
