version: "2"
linters:
  enable: [errorlint, gocritic, misspell, nilerr, unconvert, unparam, usetesting, wastedassign]
  settings:
    misspell:
      ignore-rules: [initialised, uninitialised]
formatters:
  enable: [gofmt]
