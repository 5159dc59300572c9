packages:
  - packages/*
  - apps/*
  - tooling/*
  - examples

allowBuilds:
  node: true
  pnpm: false

# Core looks up the S3 store by name when it meets an s3:// location, and tests share
# @lancegc/testing. Hoisting lets both resolve without a cycle between packages.
publicHoistPattern:
  - "@lancegc/*"

# LanceDB's embedding providers are large and unused here.
overrides:
  "@lancedb/lancedb>@huggingface/transformers": "-"
  "@lancedb/lancedb>openai": "-"
