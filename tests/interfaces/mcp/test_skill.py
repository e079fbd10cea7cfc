import json
import re
import subprocess
import sys
from pathlib import Path

import yaml
from mcp_client import in_process

import sqlagent


def skill(*arguments):
    return subprocess.run([sys.executable, "-m", "sqlagent", "skill", *arguments], capture_output=True, text=True)


def test_the_skill_is_printed_or_written_where_a_client_looks():
    written = Path(skill(".claude/skills").stdout.strip())
    assert written == Path(".claude/skills/sqlagent/SKILL.md") and written.read_text("utf-8") == skill().stdout
    front = yaml.safe_load(written.read_text("utf-8").split("---\n")[1])
    assert front["name"] == written.parent.name and 0 < len(front["description"]) <= 1024
    refused = skill(str(written))
    assert refused.returncode == 2 and refused.stderr.startswith("Error: Cannot make")


def test_the_skill_names_real_tools_and_its_examples_run_on_the_sample_shop():
    text = skill().stdout
    query, dashboard = map(json.loads, re.findall(r"```json(.*?)```", text, re.DOTALL))
    with in_process(sqlagent.connect(share="rows")) as call:
        tools = {tool.name for tool in call.portal.call(call.client.list_tools).tools}
        assert set(re.findall(r"`([a-z]+(?:_[a-z]+)+)`", text)) - tools == {"needs_input"}
        assert call("query_metrics", **query)["row_count"] == 12
        made = call("make_dashboard", **dashboard)
        assert made["html"] and not any(tile["notes"] for tile in made["tiles"])
