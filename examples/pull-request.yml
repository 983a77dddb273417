on: { pull_request: { types: [opened, edited, reopened, synchronize] } }
permissions: { contents: read }
jobs:
  council:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: { fetch-depth: 0, persist-credentials: false }
      - run: pip install pytest && python -m pytest --junitxml=junit.xml
      - { uses: OWNER/council@VERSION, if: "!cancelled()", with: { results: junit.xml } }
