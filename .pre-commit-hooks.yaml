# Whole folders are read, and not only the changed files, so that conflicts between files are seen.
- id: gpudyno-audit
  name: gpudyno audit
  description: Finds wrong hardware claims in documents and configs. Needs a JDK, Maven and gcc for its first run.
  language: script
  entry: gpudyno audit
  args: [.]
  files: (?i)\.(md|markdown|mdx|csv|tsv|json|ya?ml)$
  pass_filenames: false
  require_serial: true
