"""Typing and painting ranges on the Hands page."""

from playwright.sync_api import expect

from tests.dashboard.browser.driving import PHONE


def middle(page, name):
    box = cell(page, name).bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def cell(page, name):
    return page.locator(".range-grid button").get_by_text(name, exact=True)


def open_grid(page, address):
    page.goto(address)
    page.get_by_text("Paint a range").click()
    expect(page.get_by_text("Exact, over")).to_be_visible()
    expect(page.get_by_text("85.2", exact=True)).to_be_visible()  # The chart, which moves what is below it.
    page.locator(".range-grid").evaluate("grid => grid.scrollIntoView({ block: 'center' })")
    # A touch lands on what was last drawn.
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    return page.get_by_label("Hands", exact=True)


def test_a_range_is_typed_and_painted_with_mouse_and_keys(page):
    hands = open_grid(page, "/hands?format=1&hands=AsKs+vs+QQ,KK,AA")
    calculator = page.get_by_role("region", name="Equity calculator")
    expect(calculator.get_by_role("row", name="AsKs")).to_contain_text("34.")
    expect(calculator.get_by_role("radio", name="2")).to_be_checked()
    expect(cell(page, "KK")).to_have_attribute("aria-pressed", "true")

    page.mouse.move(**middle(page, "JJ"))
    page.mouse.down()
    page.mouse.move(**middle(page, "88"))
    page.mouse.up()
    expect(hands).to_have_value("AsKs vs 88+")
    page.mouse.click(**middle(page, "AA"))
    expect(hands).to_have_value("AsKs vs KK-88")

    calculator.get_by_label("Weight").fill("50")
    expect(calculator.locator(".value")).to_have_text("50%")
    cell(page, "AA").focus()
    for key in ("ArrowRight", "Space", "Shift+ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
    expect(hands).to_have_value("AsKs vs KK-88,AJs+:0.5")
    calculator.get_by_label("Dead cards").fill("8c")
    page.keyboard.press("Enter")
    expect(calculator).to_contain_text("with 8c dead. Exact")
    page.wait_for_url("**dead=8c*")
    page.reload()
    expect(hands).to_have_value("AsKs vs KK-88,AJs+:0.5")

    page.get_by_text("Paint a range").click()
    calculator.get_by_role("button", name="Clear").click()
    expect(calculator.get_by_role("alert")).to_contain_text("is empty")
    hands.fill("AA, KK, QQ")
    page.keyboard.press("Enter")
    expect(calculator.get_by_role("radio", name="3")).to_be_checked()


def test_a_finger_paints_on_a_phone(page):
    page.set_viewport_size(PHONE)
    screen = page.context.new_cdp_session(page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})  # First, as it moves the controls.
    hands = open_grid(page, "/hands")

    def touch(*names):
        for at, name in enumerate(names):
            kind = "touchMove" if at else "touchStart"
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [middle(page, name)]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    touch("AKo", "AQo", "ATo")
    expect(hands).to_have_value("AsKs vs QQ,ATo+")
    touch("22")
    expect(hands).to_have_value("AsKs vs QQ,22,ATo+")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
