version: "2"

run:
  build-tags: [heavy]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - godox
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
  settings:
    misspell:
      mode: restricted
    staticcheck:
      # ST1005: many errors carry HotSpot's own words, capitals and full stops included.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]
      # Code that emits instructions reads like assembly with the mnemonics and registers unqualified.
      dot-import-whitelist: [jdbg/vm/jit/x64]
  exclusions:
    presets: [std-error-handling]
    rules:
      # The arena and compiled code live outside Go's heap, so addresses there do become pointers.
      - path: ^vm/(heap|interp|jit|rt|sys)/
        linters: [govet]
        text: unsafeptr

formatters:
  enable: [gofmt]
