BIN := $(CURDIR)/.cache/bin
FUZZTIME := 2m
# The last release, which make bench measures beside this checkout.
RELEASE := 89f924a
# The packages whose own tests make windows runs under Wine. Those of review take minutes there.
WINE_PACKAGES := ./cmd/stile $(addprefix ./internal/,change config gate hook host index install ledger manifest prose session shell syntax weave)

.PHONY: test lint cross e2e windows arm bench fuzz dist

test:
	go test $(TESTFLAGS) ./...

lint: .ci/node_modules
	GOBIN='$(BIN)' go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	'$(BIN)/golangci-lint' run --allow-parallel-runners
	.ci/node_modules/.bin/biome ci --error-on-warnings
	.ci/node_modules/.bin/tsc --strict
	XDG_STATE_HOME='$(CURDIR)/.cache/state' go run ./cmd/stile review --all

.ci/node_modules: .ci/package-lock.json
	npm ci --prefix .ci --no-audit --no-fund

cross:
	for os in linux darwin windows; do CGO_ENABLED=0 GOOS=$$os go vet ./... || exit; done

e2e:
	sh e2e/install.sh
	go test -tags e2e -count=1 -timeout 60m $(TESTFLAGS) ./e2e

windows:
	sh e2e/windows/build.sh $(WINE_PACKAGES)
	go test -tags e2e -count=1 $(TESTFLAGS) ./e2e/windows

arm:
	sh e2e/arm.sh $(TESTFLAGS) ./...

bench:
	npm install --prefix .cache/bench --no-audit --no-fund --silent fallow@3.49.0
	rm -rf .cache/release && mkdir -p .cache/release && git archive $(RELEASE) | tar -xC .cache/release
	go build -C .cache/release -o '$(BIN)/stile-release' ./cmd/stile
	STILE_BENCH_RELEASE='$(BIN)/stile-release' STILE_BENCH_REPO='$(REPO)' STILE_BENCH_FALLOW='$(CURDIR)/.cache/bench/node_modules/.bin/fallow' \
		go test -run '^$$' -bench . -benchtime 10s -timeout 60m $(TESTFLAGS) ./bench

fuzz:
	for dir in $$(go list ./...); do for target in $$(go test -list '^Fuzz' $$dir | grep ^Fuzz); do \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$dir || exit; done; done

dist:
	sh packaging/dist.sh
