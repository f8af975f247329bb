import sys
from pathlib import Path

from support.bags import SIDE, write_config
from support.system import wait_until

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "adas_consumer" / "adas_consumer" / "dashboard.py"


def test_the_dashboard_follows_the_alerts_and_notices_their_end(cabin, colour_model, tmp_path):
    def shows(text):
        wait_until(lambda: dashboard.output.strip().endswith(text), f"the dashboard to show '{text}'")

    camera = cabin.camera(SIDE)
    dashboard = cabin.start(sys.executable, EXAMPLE)
    shows("driver monitoring unavailable")
    config = write_config(tmp_path / "cabin.yaml", model=colour_model, cameras=["side"], alerts={"unresponsive": 60})
    nodes = cabin.run_nodes(config)
    shows("all clear")

    camera.action = "texting_left"
    shows("watch the road, with a chime")

    nodes.interrupt()
    shows("driver monitoring unavailable")
    assert dashboard.interrupt() == 0
