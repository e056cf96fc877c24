BIN := bin/mlir-reduce-diff
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
# Seconds that each reducer gets for a finding in `make bench`.
LIMIT ?= 30
# Directories of findings to measure on; by default the unreduced examples.
FINDINGS ?=
# The trials of `make bench-truth`. ONLY='3 17' makes just those of the seed again.
SEED ?= 1
TRIALS ?= 1000
BENCH := LIMIT=$(LIMIT) FINDINGS="$(abspath $(FINDINGS))" go test -run '^$$' -benchtime 1x -timeout 0

.PHONY: build demo test lint api toolchains bench bench-scale bench-truth bench-iree bench-memory bench-confinement bench-options bench-functions bench-scan bench-parts fuzz dist

build:
	go build -o $(BIN) ./cmd/mlir-reduce-diff

demo: build
	prefix=$$(scripts/get-mlir 19) && MLIR_PREFIX=$$prefix $(BIN) examples/tosa-clamp-sign-250/input.mlir \
		--flag=-tosa-layerwise-constant-fold -o bin/demo.reduced.mlir

# Tests that need a release which cannot be had here are skipped, except in CI.
toolchains:
	scripts/get-mlir 19
	for release in 20 21 22; do scripts/get-mlir $$release || test -z "$$CI" || exit 1; done
	scripts/get-flang || test -z "$$CI"
	for version in 3.4.0 3.14.0; do scripts/get-iree $$version || test -z "$$CI" || exit 1; done
	for name in asserts heir stablehlo; do scripts/get-extra $$name || test -z "$$CI" || exit 1; done

test: toolchains
	go test -timeout 30m ./...

lint:
	go vet ./...
	go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0 run

api:
	.ci/check-api

bench: build toolchains
	scripts/get-extra shrinkray
	$(BENCH) -bench 'Peers|Replays' ./examples

bench-scale: build toolchains
	$(BENCH) -bench Scale ./examples

bench-truth: toolchains
	SEED=$(SEED) TRIALS=$(TRIALS) $(BENCH) -bench Truth ./examples/truth

bench-iree: build toolchains
	$(BENCH) -bench IREE ./examples

bench-options: build toolchains
	$(BENCH) -bench 'Options|Explaining|NegativeCheck' ./examples

bench-memory: toolchains
	$(BENCH) -bench Memory ./cmd/mlir-reduce-diff

bench-confinement: toolchains
	$(BENCH) -bench Confinement ./cmd/mlir-reduce-diff

bench-functions: build toolchains
	$(BENCH) -bench 'Model$$' ./examples
	$(BENCH) -bench Corpus ./interestingness/harness

bench-scan: build toolchains
	$(BENCH) -bench Scan ./examples

bench-parts: toolchains
	go test -p 1 -run '^$$' -bench . -skip Corpus ./mlirtext ./interestingness/... ./reduce

FUZZTIME ?= 5m
fuzz:
	for package in mlirtext interestingness/harness interestingness/pipeline reduce/issue; do \
		go test -run '^$$' -fuzz . -fuzztime $(FUZZTIME) -fuzzminimizetime 1x ./$$package || exit 1; done

dist:
	rm -rf dist
	for target in linux-amd64 linux-arm64 darwin-amd64 darwin-arm64; do \
		name=mlir-reduce-diff-$(VERSION)-$$target; mkdir -p dist/$$name && \
		CGO_ENABLED=0 GOOS=$${target%-*} GOARCH=$${target#*-} go build -trimpath \
			-ldflags '-s -w -X main.version=$(VERSION)' -o dist/$$name ./cmd/mlir-reduce-diff && \
		cp -R README.md CHANGELOG.md docs scripts dist/$$name && tar -C dist -czf dist/$$name.tar.gz $$name && rm -r dist/$$name || exit 1; done
