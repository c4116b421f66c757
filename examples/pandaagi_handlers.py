"""A statistics handler and a filter handler, fed as PandaAGI's SDK would feed them.

python examples/pandaagi_handlers.py examples/logs/pandaagi.sse
"""

import sys
from collections import Counter

from agent_events import Event, pandaagi, read
from agent_events.handlers import BaseHandler, FilterHandler


class Tally(BaseHandler):
    def __init__(self) -> None:
        super().__init__()
        self.types: Counter[str] = Counter()

    def process(self, event: Event) -> None:
        self.types[event.type] += 1


class WrittenFiles(FilterHandler):
    def should_process(self, event: Event) -> bool:
        return pandaagi.is_file_write_event(event)

    def process_filtered_event(self, event: pandaagi.FileWriteEvent) -> None:
        print(f"writes {event.data.file!r}")


tally = Tally()
adapter = pandaagi.adapt([tally, WrittenFiles()])

# With the SDK: await agent.run(task, event_handlers=[adapter])
for event in read(sys.argv[1]):
    adapter.process(event)

for name, count in tally.types.most_common():
    print(f"{count:3} {name!r}")
