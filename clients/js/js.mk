# The npm package, as part of the Makefile. docs/javascript.md describes it.

.PHONY: js test-js bench-js

NEEDS_js = $(NEEDS_wasm) node
NEEDS_test-js = $(NEEDS_js) build browser
NEEDS_bench-js = $(NEEDS_js) build

JS_PACKAGE := $(BUILD)/terraind-$(VERSION).tgz
JS_FOLDER := $(BUILD)/js
JS_FILES := $(addprefix clients/js/,package.json README.md tsconfig.json) \
	$(shell find clients/js/src)

js: $(JS_PACKAGE)

# The sources go in as they are. tsc checks them, and writes their types beside them.
$(JS_PACKAGE): $(JS_FILES) $(BUILD)/wasm/terraind.wasm tests/node_modules/.package-lock.json
	$(call step,pack,$@) rm -rf $(JS_FOLDER) && mkdir $(JS_FOLDER) && \
		cp -R $(addprefix clients/js/,package.json README.md src) $(JS_FOLDER) && \
		install -m 644 $(BUILD)/wasm/terraind.wasm docs/javascript.md $(JS_FOLDER) && \
		tests/node_modules/.bin/tsc --project clients/js --noEmit false --emitDeclarationOnly \
			--outDir $(JS_FOLDER)/types && \
		cd $(JS_FOLDER) && npm pkg set version=$(VERSION) && \
		npm pack --loglevel=error --pack-destination .. >/dev/null

$(JS_PACKAGE): docs/javascript.md

test-js: $(JS_PACKAGE) $(BUILD)/terraind
	$(call node_test,$(BUILD),tests/js)

$(BUILD)/native_heights: tests/bench/js/native_heights.c $(BUILD)/libterraind.a
	$(call step,link,$@) $(LINK) $(LANGUAGE) $^ $(LIBRARY_LIBS) -o $@

bench-js: $(JS_PACKAGE) $(BUILD)/native_heights $(BUILD)/terraind
	@TERRAIND=$(abspath $(BUILD)/terraind) node tests/bench/js/heights.mjs
