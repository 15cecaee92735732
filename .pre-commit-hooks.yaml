# No hook takes the staged files' names. A card can break from the removal of another, and a named
# file is read even where .llmnav/config.json excludes it.
- id: cardinal-check
  name: cardinal check
  description: Validate the llmnav/1 cards.
  entry: cardinal check
  language: python
  pass_filenames: false
  always_run: true

- id: cardinal-format
  name: cardinal format
  description: Rewrite the llmnav/1 cards in their canonical form.
  entry: cardinal format
  language: python
  pass_filenames: false

- id: cardinal-impact
  name: cardinal impact
  description: Show what the commit reaches, and the tests to run.
  entry: cardinal impact --diff
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
