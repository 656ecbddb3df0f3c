# make run [DB=clickhouse] [SCALE=smoke] [WORKLOAD=my.yml] [ARGS='-e repeats=5']

export ANSIBLE_CONFIG := $(CURDIR)/ansible.cfg
BIN := .venv/bin
AS_ROOT := scripts/as-root
PYTEST := $(BIN)/python -m pytest -p no:cacheprovider
# From the environment, so that the shell takes them as text.
CHOICES = $(if $(DB),db='$$DB') $(if $(SCALE),scale='$$SCALE') $(if $(WORKLOAD),workload='$$WORKLOAD')
PLAYBOOK = $(BIN)/ansible-playbook $(if $(strip $(CHOICES)),-e "$(strip $(CHOICES))") $(ARGS)
TEST_STATE := /var/lib/tsbed-test

.PHONY: run preview uninstall setup setup-control setup-test ask-sudo bench lint fuzz
.PHONY: test test-all test-c test-python test-servers test-molecule test-lab test-raid test-terraform
.PHONY: test-cluster test-faults test-fresh
.NOTPARALLEL:

run: ask-sudo setup ## benchmark the four databases
	@$(AS_ROOT) $(PLAYBOOK) site.yml

preview: setup-control ## list what a run would install and change
	@$(PLAYBOOK) playbooks/provision.yml --check -e ansible_become=false
	@echo "Nothing was changed. Without root, what only root may read is listed even if it is there."

uninstall: ask-sudo setup-control ## remove the testbed from this machine; results stay
	@[ ! -d $(TEST_STATE) ] || $(AS_ROOT) $(BIN)/ansible-playbook playbooks/teardown.yml \
		-e testbed_state_dir=$(TEST_STATE) -e storage_mount=$(TEST_STATE)/data
	@$(AS_ROOT) $(PLAYBOOK) playbooks/teardown.yml

setup:
	@scripts/setup

setup-control:
	@scripts/setup control

test: ask-sudo lint test-c test-python test-servers

test-all: ask-sudo lint test-c test-python test-terraform
	@TEST_PACKAGES=qemu-system-x86 scripts/setup test
	$(AS_ROOT) $(PYTEST) tests/servers tests/hosts

lint: setup-test
	scripts/lint

test-c: setup-test
	$(MAKE) -s -j2 -C tools/tsbench -f fuzz/Makefile test replay \
		BUILD=../../build/address SANITIZE=address,undefined

fuzz: ## libFuzzer on every parser in C; [TARGETS=point] [FUZZ_SECONDS=30]
	@TEST_PACKAGES='clang libclang-rt-dev' scripts/setup test
	$(MAKE) -s -C tools/tsbench -f fuzz/Makefile fuzz \
		BUILD=../../build/fuzz CC=clang SANITIZE=address,undefined,fuzzer-no-link

test-python: setup-test
	$(PYTEST) --ignore tests/servers --ignore tests/hosts

test-servers: setup-test
	$(AS_ROOT) $(PYTEST) tests/servers tests/hosts -m 'not slow'

test-molecule: setup-test ## every role's scenario, or ROLE=name
	$(AS_ROOT) $(PYTEST) tests/hosts/test_molecule.py$(if $(ROLE),::test_scenario[$(ROLE)])

test-lab: setup-test
	$(AS_ROOT) $(PYTEST) -s tests/hosts/test_lab.py

test-cluster: setup-test ## two clients and two servers, as separate hosts on this machine
	$(AS_ROOT) $(PYTEST) -v tests/servers/test_cluster.py

test-faults: setup-test
	$(AS_ROOT) env $(if $(DATABASES),DATABASES="$$DATABASES") $(PYTEST) \
		$(patsubst %,tests/servers/test_%.py,server_faults outages folders downloads)

test-fresh: setup-test
	$(AS_ROOT) $(PYTEST) -s tests/hosts/test_fresh_system.py

test-raid:
	@TEST_PACKAGES=qemu-system-x86 scripts/setup test
	$(AS_ROOT) $(PYTEST) -s -v -x tests/hosts/test_raid.py

test-terraform:
	@scripts/test-terraform

bench: ask-sudo setup-test ## measure the instrument itself; see docs/performance.md
	@$(AS_ROOT) $(BIN)/python -m tsbed_dev.bench $(ARGS)

setup-test:
	@scripts/setup test

# At the start, so that nobody comes back to a waiting prompt.
ask-sudo:
	@$(AS_ROOT) true
