# A target is fuzz/fuzz_NAME.c with the folder fuzz/seeds/NAME. From tsbench's folder:
#   make -f fuzz/Makefile replay SANITIZE=address,undefined
#   make -f fuzz/Makefile fuzz CC=clang SANITIZE=address,undefined,fuzzer-no-link [TARGETS=point]

include Makefile

TARGETS ?= $(notdir $(wildcard fuzz/seeds/*))
FUZZ_SECONDS ?= 30

# The drivers run as they are, with fuzz/server.c in place of the network.
# Where a library speaks the protocol, the target stands in for it, and feeds what we parse.
WRAP_mariadb := mariadb_run mariadb_insert
WRAP_mongodb := mongoc_client_command_with_opts
WRAP_postgresql := session_run session_copy_out
WRAP = $(foreach name,stream_connect http_request $(WRAP_$*),-Xlinker --wrap=$(name))
PARTS := $(BUILD)/fuzz/fuzz_%.o $(BUILD)/fuzz/server.o $(OBJECTS)

.PHONY: replay fuzz
replay: $(TARGETS:%=replay-%)
fuzz: $(TARGETS:%=fuzz-%)

replay-%: $(BUILD)/fuzz/replay_%
	$< fuzz/seeds/$*/*

# New inputs gather in the first folder, so the seeds stay as they are.
fuzz-%: $(BUILD)/fuzz/libfuzzer_%
	@mkdir -p $(BUILD)/corpus/$*
	@echo "Fuzzing $* for $(FUZZ_SECONDS) s"
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=10 -verbosity=0 \
		-print_funcs=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* fuzz/seeds/$*

$(BUILD)/fuzz/replay_%: $(BUILD)/fuzz/replay.o $(PARTS)
	$(CC) $(FLAGS) $(LDFLAGS) $(WRAP) -o $@ $^ $(LIBRARIES)

$(BUILD)/fuzz/libfuzzer_%: $(BUILD)/fuzz/libfuzzer.o $(PARTS)
	$(CC) $(FLAGS) $(LDFLAGS) $(WRAP) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)

include $(wildcard $(BUILD)/fuzz/*.d)
