# Builds tsbench into $(BUILD); nothing is written beside the sources.
#   make [DRIVERS='a b'] [SANITIZE=address,undefined | SANITIZE=thread] [all | test]

BUILD ?= build
PROGRAM ?= tsbench
CFLAGS ?= -O3 -g
DRIVERS ?= $(notdir $(patsubst %/,%,$(wildcard src/drivers/*/)))

# A driver's folder may hold a driver.mk that adds its libraries, by their pkg-config names.
PACKAGES := jansson
include $(wildcard $(DRIVERS:%=src/drivers/%/driver.mk))

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
            -Wmissing-prototypes -Wformat=2 -Wvla
LANGUAGE := -std=c11 -D_GNU_SOURCE -iquote src
LIBRARY_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
LIBRARIES = $(shell pkg-config --libs $(PACKAGES)) -lm
FLAGS := $(LANGUAGE) $(WARNINGS) -pthread $(CFLAGS)
ifdef SANITIZE
FLAGS += -O1 -Werror -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -DTSBENCH_NO_CLONES
endif

SOURCES := $(filter-out src/main/%,$(wildcard src/*.c src/*/*.c $(DRIVERS:%=src/drivers/%/*.c)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/test_*.c))

.PHONY: all test print-flags
.SECONDARY:
all: $(BUILD)/$(PROGRAM)

# Files are renamed into place, so that a build which was killed leaves no half of one.
$(BUILD)/$(PROGRAM): $(BUILD)/src/main/tsbench.o $(OBJECTS)
	$(CC) $(FLAGS) $(LDFLAGS) -o $@.part $^ $(LIBRARIES) && mv $@.part $@

$(BUILD)/tsrows: $(wildcard src/*.h) \
    $(patsubst %,src/%.c,main/tsrows source waveform recording decimal batch memory error)
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^)

$(BUILD)/tests/test_%: $(BUILD)/tests/test_%.o $(OBJECTS)
	$(CC) $(FLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcmocka

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(LIBRARY_FLAGS) -MMD -MP -MT $@ -MF $(@:.o=.d) -c -o $@.part $< && mv $@.part $@

test: $(TESTS)
	@set -e; for test in $^; do $$test; done

print-flags:
	@echo $(LANGUAGE) $(LIBRARY_FLAGS)

-include $(OBJECTS:.o=.d) $(TESTS:=.d) $(BUILD)/src/main/tsbench.d
