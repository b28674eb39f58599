# `make docs` writes the references, and `make test` fails while one is out of date.

.PHONY: docs test-docs pictures

NEEDS_docs := build
NEEDS_test-docs := build
NEEDS_pictures := build node browser gis

REFERENCES := docs/recipe-reference.md docs/brush-reference.md

$(BUILD)/tests/docs/reference: %: %.o $(BUILD)/internal.a
	$(call step,link,$@) $(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/docs/%-reference.md: $(BUILD)/tests/docs/reference
	$(call step,write,$@) $< $* >$@

docs: $(REFERENCES:%=$(BUILD)/%)
	@cp $^ docs/

test-docs: $(REFERENCES:%=$(BUILD)/%)
	@for page in $(REFERENCES); do \
		diff -u $$page $(BUILD)/$$page || { echo "$$page is out of date; run make docs"; exit 1; }; \
	done

# PICTURES picks some by name; by default, all of them.
pictures: $(BUILD)/terraind $(NODE_MODULES)
	TERRAIND=$(abspath $<) node tests/docs/pictures.mjs $(PICTURES)
