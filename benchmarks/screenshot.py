"""Take docs/compare.png: the Compare page after the sweep that it starts with.

python -m benchmarks.screenshot
"""

import time

from tests.browser import browsing, new_page, serving, settle
from tests.support import ROOT


def main() -> None:
    with serving() as server, browsing() as browser:
        page = new_page(browser, height=1182)
        page.goto(server.url)
        page.wait_for_selector("text=Measuring")
        began = time.monotonic()
        page.wait_for_selector("text=found the same itemsets")
        print(f"The sweep took {time.monotonic() - began:.0f} s.")
        settle(page)
        page.screenshot(path=ROOT / "docs/compare.png")


if __name__ == "__main__":
    main()
