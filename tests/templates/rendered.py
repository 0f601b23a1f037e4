"""Markdown as GitHub's own parser sees it."""

from html.parser import HTMLParser

import cmarkgfm
from cmarkgfm.cmark import Options

# Raw HTML is kept, so that none can hide from a test.
OPTIONS = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES | Options.CMARK_OPT_HARDBREAKS


class Rendered(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.structure = []  # every tag but `code`, with its attributes
        self.links = []
        self._texts = []
        self._open = []
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, options=OPTIONS))
        self.close()
        assert not self._open

    def text(self, *, inside=None, outside=None):
        return "".join(
            text if (inside is None or inside in tags) and outside not in tags else " "
            for text, tags in self._texts
        )

    def handle_starttag(self, tag, attrs):
        self._open.append(tag)
        if tag != "code":
            self.structure.append((tag, attrs))
        if tag == "a":
            self.links.append(dict(attrs)["href"])

    def handle_endtag(self, tag):
        assert self._open.pop() == tag
        if tag != "code":
            self.structure.append((f"/{tag}", []))

    def handle_data(self, data):
        self._texts.append((data, tuple(self._open)))

    def handle_comment(self, data):
        raise AssertionError(f"an HTML comment: {data}")
