- id: stile-review
  name: stile review
  description: Find copied and unused code and needless dependencies in what is about to be committed.
  entry: stile review --staged --pre-commit
  args: [--]
  language: golang
  require_serial: true
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
