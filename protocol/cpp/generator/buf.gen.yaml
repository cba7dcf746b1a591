version: v2
inputs:
  - directory: ../../proto
plugins:
  - local: [node, plugin.js]
    out: ..
