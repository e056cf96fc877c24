version: "2"
linters:
  enable: [errorlint, exhaustive, gocritic, lll, misspell, nilerr, unconvert, unparam, usetesting, wastedassign]
  settings:
    exhaustive:
      # The interpreters' switches pick a few causes or marks out of dozens.
      ignore-types: 'sanitize\.cause$|eval\.mark$'
    lll:
      line-length: 140
      tab-width: 4
    misspell:
      ignore-rules: [initialised, uninitialised]
  exclusions:
    rules:
      # A struct tag cannot be wrapped, and the IR and the commands in tests are as people write them.
      - {linters: [lll], source: 'help:"'}
      - {linters: [lll], path: '_test\.go$', source: '\.mlir|affine_map|transform\.|\{-#'}
formatters:
  enable: [gofmt]
