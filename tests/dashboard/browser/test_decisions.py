import re

from playwright.sync_api import expect

from tests.dashboard.browser.conftest import downloaded


def best(page, criterion):
    return page.get_by_role("region", name="All seven criteria").get_by_role("row").filter(has_text=criterion)


def test_a_table_is_edited_uploaded_and_exported(page):
    page.goto("/decisions")
    expect(best(page, "hurwicz")).to_contain_text("a1, a3, a4")
    page.get_by_label("α", exact=True).fill("0.2")
    expect(best(page, "hurwicz")).to_contain_text("a1, a4")
    page.get_by_role("slider", name="θ4").fill("1")
    expect(best(page, "bernoulli")).to_contain_text("a2")

    page.get_by_label("The table").fill("act,x,y,z\na,9,0,0\nb,0,0,4")
    for state, chance in {"x": "0.2", "y": "0.3", "z": "0.5"}.items():
        page.get_by_role("slider", name=state, exact=True).fill(chance)
    expect(page.locator(".controls .value")).to_have_text(["0.2", "0.5", "20%", "30%", "50%"])
    page.get_by_label("The table").fill("act,x,x,z\na,9,0,0\nb,0,0,4")
    expect(page.get_by_role("alert")).to_contain_text("two columns")
    for name in ("wet", "y"):
        page.get_by_label("The table").fill(f"act,x,{name},z\na,9,0,0\nb,0,0,4")
        expect(page.get_by_role("slider", name=name, exact=True)).to_have_value("0.3")
    page.get_by_label("The table").fill("act,x,y,z\na,9,0,0\nmine,0,0,7")
    page.get_by_role("link", name="Lessons").click()
    expect(page.get_by_role("heading", name="Lessons")).to_be_visible()
    page.go_back()
    expect(page).to_have_url(re.compile("mine"))
    for tab in (page, page.context.new_page()):
        tab.goto(page.url)
        expect(best(tab, "bernoulli")).to_contain_text("mine3.5")
    name, content = downloaded(page, page.get_by_role("button", name="Save").click)
    assert (name, content) == ("table.csv", b"act,x,y,z\na,9,0,0\nmine,0,0,7\nprior,0.2,0.3,0.5\n")

    page.get_by_label("The table").fill("act,x,y\na,1,\nb,2,3")
    expect(page.get_by_role("alert")).to_contain_text("row 'a', column 'y': the cell is empty")

    content = "Title\n;wet;dry\n=<img src=x>;1,5;2\nb;0;1\nprior;25%;3/4".encode("utf-16")
    page.locator("input[type=file]").set_input_files(
        {"name": "t.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.get_by_role("button", name="Replace it").click()
    expect(best(page, "bernoulli")).to_contain_text("=<img src=x>")
    expect(best(page, "bernoulli")).to_contain_text("1.875")
    assert (
        b",'=<img src=x>," in downloaded(page, page.get_by_role("button", name="Export the scores").click)[1]
    )


def test_trees_are_drawn_in_both_forms(page):
    page.goto("/decisions?problem=kuhn&criterion=maximin&lesson=plan-ahead")
    normal, extensive = (
        page.get_by_role("region", name=f"{form} form", exact=True) for form in ("Normal", "Extensive")
    )
    expect(normal).to_contain_text("maximin keeps 12 best plans")
    expect(extensive).to_contain_text("maximin keeps 8 best plans")
    expect(normal.locator(".role-mark path[stroke='#d55e00']")).to_have_count(1)  # Folding the king.

    page.get_by_role("slider", name="Opponent folds").fill("0.8")
    expect(best(page, "bernoulli").first).to_contain_text("0.9")
    page.get_by_label("Cards", exact=True).select_option("6")
    expect(page.get_by_text("leaves out a normal form")).to_be_visible()

    page.get_by_label("Problem").select_option("A tree")
    expect(extensive).to_contain_text("keeps the plan home/radio 2")
    page.get_by_role("slider", name="good music").fill("1")
    expect(best(page, "bernoulli").first).to_contain_text("home/radio 3")
    page.get_by_label("Problem").select_option("A hold'em river")
    expect(extensive).to_contain_text("tie (1/165)")  # 6 of 990: three aces with two queens.
