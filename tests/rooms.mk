# The check that the folders of docs/architecture.md keep to their plan, as part of the Makefile.

.PHONY: lint-rooms

NEEDS_lint-rooms := build

lint-rooms: $(OBJECTS) $(BUILD)/server/main.o
	$(call step,check,rooms) CC='$(CC)' sh tests/check_rooms.sh $(BUILD) \
		$(filter-out $(BUILD)/generated/%,$^)
