# make run [DB=clickhouse] [SCALE=smoke] [WORKLOAD=my.yml] [ARGS='-e repeats=5']

export ANSIBLE_CONFIG := $(CURDIR)/ansible.cfg
BIN := .venv/bin
AS_ROOT := scripts/as-root
PYTEST := $(BIN)/python -m pytest -p no:cacheprovider
CHOICES = $(if $(DB),db='$(DB)') $(if $(SCALE),scale='$(SCALE)') $(if $(WORKLOAD),workload='$(WORKLOAD)')

.PHONY: run setup test lint test-c test-python test-servers bench setup-test ask-sudo
.NOTPARALLEL:

run: ask-sudo setup ## benchmark the four databases
	@$(AS_ROOT) $(BIN)/ansible-playbook site.yml $(if $(strip $(CHOICES)),-e "$(strip $(CHOICES))") $(ARGS)

setup:
	@scripts/setup

test: ask-sudo lint test-c test-python test-servers

lint: setup-test
	scripts/lint

test-c: setup-test
	$(MAKE) -s -j2 -C tools/tsbench test BUILD=../../build/address SANITIZE=address,undefined

test-python: setup-test
	$(PYTEST) --ignore tests/servers

test-servers: setup-test
	$(AS_ROOT) $(PYTEST) tests/servers

bench: ask-sudo setup-test ## measure the instrument itself; see docs/performance.md
	@$(AS_ROOT) $(BIN)/python -m tsbed_dev.bench $(ARGS)

setup-test:
	@scripts/setup test

# At the start, so that nobody comes back to a waiting prompt.
ask-sudo:
	@$(AS_ROOT) true
