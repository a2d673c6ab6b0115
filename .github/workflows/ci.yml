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

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: read
      # JSR trusts the repository through OIDC, so there is no token to store.
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: v2.x
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(deno run main.ts --version)"
      - run: deno publish
