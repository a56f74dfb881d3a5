"""By hand and Depth, as a student and a lecturer use them."""

from playwright.sync_api import expect

from tests.support.pages import choose, go, press, says


def test_a_layer_is_pointed_at_filled_in_and_exported(app):
    page = app.page
    go(page, "By hand")
    page.locator("td[data-key=u3-1]").hover()
    expect(page.locator(".workings")).to_have_text(
        "Result of node 3, column 2: 3·(−1) + 4·(−1) = −7, which ReLU makes 0", use_inner_text=True
    )
    expect(page.locator(".vertex.lit")).to_have_text("3")
    choose(page, "Layer", "Layer: Mean")
    page.get_by_text("Fill it in myself").click()
    page.locator("[data-cell=z0-0]").focus()
    for answer in ("1", "0.67", "2", "two"):
        page.keyboard.type(answer)
        page.keyboard.press("Enter")
    for cell, mark in {
        "0-0": "right",
        "0-1": "rounded",
        "1-0": "wrong",
        "1-1": "unreadable",
    }.items():
        expect(page.locator(f"td[data-key=z{cell}]")).to_have_attribute("data-mark", mark)
    says(page, "2 of 24 are right")

    x = page.get_by_label("Features X", exact=True).filter(visible=True)
    expect(x).to_have_value(mine := "1 0\n0 1\n2 1\n1 3")
    press(page, "New exercise")
    expect(x).not_to_have_value(mine)
    press(page, "Undo")
    expect(x).to_have_value(mine)
    press(page, "Export")
    assert rb"\frac{7}{3} & 0" in app.download("LaTeX")


def test_the_slider_and_a_second_bridge(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/depth")
    card = page.locator(".model").first
    expect(card).to_contain_text("Energy 0.013", timeout=120_000)
    page.get_by_role("slider", name="Layers").fill("32")
    expect(card).to_contain_text("Energy 0.00048")
    page.get_by_role("slider", name="Layers").fill("3")
    page.get_by_text("Influence", exact=True).click()
    expect(card).to_contain_text("3 steps away: 2.2%.")
    card.locator("[data-node='1']").drag_to(card.locator("[data-node='7']"))
    expect(card).to_contain_text("7.6%, and 2.2% before your edges")
    card.locator("[data-node='4']").click()
    expect(card).to_contain_text("2 steps away")
