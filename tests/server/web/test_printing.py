"""An exported report on paper. The posts are fictional."""

import re

import pytest

from crisiswire.v1 import summary_pb2 as pb
from crisiswire_server.export import export_briefing

NEWS = "Flood water has closed the Alderby bridge on route 12, and the police ask drivers to stay away until morning. "
PLEA = "求助！青岚县东街小区三号楼有两位老人被困，水位还在上涨，急需救援。"


@pytest.mark.slow
@pytest.mark.parametrize(("line", "call"), [(NEWS, NEWS), (PLEA * 2, PLEA * 9)], ids=["short", "long"])
def test_a_report_of_the_default_length_prints_on_two_pages(browser, line, call):
    figure = {"kind": "FIGURE_KIND_DEAD", "value": 12, "text": line, "post_ids": ["1"]}
    status = {"facility": "FACILITY_ROAD", "name": "Route 12", "state": {"statement": {"text": call}}}
    event = {"id": "e0", "name": "Flood", "opening": line * 2, "figures": [figure] * 4, "statuses": [status] * 12}
    summary = pb.Summary(events=[event], items=[{"text": line}] * 20, needs=[{"text": call, "place": "Mill"}] * 20)
    page = browser.new_page()
    page.set_content(export_briefing(summary, pb.ExportBriefingRequest(format="EXPORT_FORMAT_HTML")).content.decode())
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 2
    page.close()
