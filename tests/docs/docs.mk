# `make docs` writes the recipe reference, and `make test` fails while it is out of date.

.PHONY: docs test-docs pictures

NEEDS_docs := build
NEEDS_test-docs := build
NEEDS_pictures := build node browser

REFERENCE := docs/recipe-reference.md

$(BUILD)/tests/docs/recipe_reference: %: %.o $(BUILD)/libterraind.a
	$(call step,link,$@) $(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/$(REFERENCE): $(BUILD)/tests/docs/recipe_reference
	$(call step,write,$@) $< >$@

docs: $(BUILD)/$(REFERENCE)
	@cp $< $(REFERENCE)

test-docs: $(BUILD)/$(REFERENCE)
	@diff -u $(REFERENCE) $< || { echo "$(REFERENCE) is out of date; run make docs"; exit 1; }

test: test-docs

# PICTURES picks recipes by name; by default, all of them.
pictures: $(BUILD)/terraind $(NODE_MODULES)
	TERRAIND=$(abspath $<) node tests/docs/pictures.mjs $(PICTURES)
