"""What the page's tests do again and again."""

from pathlib import Path

DEAD = ".tile.FIGURE_KIND_DEAD .value"
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def go_to(page, view):
    page.locator(".tabs").get_by_role("link", name=view, exact=True).click()


def enter(within, label, text):
    field = within.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")


def call_row(page, words):
    return page.locator(".call", has_text=words)


def middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def case_of(client, stream, words):
    return next(case for case in client.cases(stream) if words in case.call.text)


def downloaded(page):
    """Answers the open export dialog, and gives the file's name and text."""
    with page.expect_download() as download:
        press(page, "Download")
    return download.value.suggested_filename, Path(download.value.path()).read_text("utf-8-sig")
