name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # .ci/run installs Dovecot, and the tests need 2.3, which later releases of Ubuntu no longer have.
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: bash .ci/run

  # One tag publishes everything. Each place has a job of its own, so that one which failed can be run again alone.
  build:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(deno run main.ts --version)"
      - run: deno task build all
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  jsr:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: read
      # JSR and npm trust the repository through OIDC, so there is no token to store.
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno publish

  npm:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      # Its npm is the first that can publish through OIDC.
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm publish ./postern-mcp-*.tgz --access public

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.mcpb ./*.tgz
        env:
          GH_TOKEN: ${{ github.token }}

  registry:
    # The registry checks that what server.json names is there.
    needs: [npm, release]
    runs-on: ubuntu-latest
    # No OIDC here: the publisher is fetched unpinned, and that token could also publish to JSR and npm.
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - run: gh release download --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
      - run: tar -xzf mcp-publisher_linux_amd64.tar.gz mcp-publisher
      - run: ./mcp-publisher login github --token "$TOKEN" && ./mcp-publisher publish server.json
        env:
          TOKEN: ${{ secrets.MCP_GITHUB_TOKEN }}
