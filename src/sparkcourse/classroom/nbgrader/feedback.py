"""nbgrader's feedback page, made to need no network and to name its exercises."""

import re
from typing import Any

from nbconvert.exporters import HTMLExporter
from nbformat import NotebookNode

_HEAD = (
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">"
    "<style>.anchor-link{display:none}</style>"
)


class OfflineFeedback(HTMLExporter):
    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **options: Any) -> Any:
        page, resources = super().from_notebook_node(nb, resources, **options)
        page = re.sub(r"(?s)<script\b.*?</script>", "", page)  # MathJax, from a CDN
        page = re.sub(r'(href="#(?:check_)?(\w+)">)Test cell<', r"\1\2<", page)
        return page.replace("<head>", f"<head>\n{_HEAD}", 1), resources
