# Publishes the viewer's page, with the sample replay, for each push to main that passes CI.
# See docs/browser.md.
name: Page

on:
  workflow_run:
    workflows: [CI]
    branches: [main]
    types: [completed]

permissions:
  contents: read

jobs:
  build:
    # A fork's pull request can come from a branch named main too.
    if: github.event.workflow_run.event == 'push' && github.event.workflow_run.conclusion == 'success'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.workflow_run.head_sha }}
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 --profile minimal --target wasm32-unknown-unknown
      - run: viewer/web/build waystone-web
        env:
          RUSTUP_TOOLCHAIN: 1.95.0
      - uses: actions/upload-pages-artifact@v3
        with:
          path: waystone-web

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    concurrency: page
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
