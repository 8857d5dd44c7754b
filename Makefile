PYTHON ?= python3
VENVS ?= .venvs
# One worker more than there are cores, since some tests wait for a timeout.
PYTEST_ARGS ?= -n $$(($$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN) + 1)) --dist worksteal

# The newest Material and the newest Pelican cannot share an environment.
MKDOCS := $(VENVS)/mkdocs
PELICAN := $(VENVS)/pelican
OLDEST := $(VENVS)/oldest
FLOORS := $(VENVS)/floors.txt
UV := $(VENVS)/uv/bin/uv
CONDA := $(abspath $(VENVS))/conda
HOST_TOOLS := $(abspath $(VENVS))/host-tools
PYTEST = -m pytest $(PYTEST_ARGS)
QUICK := --ignore tests/slow --ignore tests/on_actions
CHECK_FORK = $(PYTEST) tests/forks/check_fork.py

.PHONY: test test-floors test-slow test-oldest test-newest test-browser test-installs test-actions \
	test-hosts test-forks lint demo precision bench growth histories fuzz clean

test: $(MKDOCS)/.ready $(PELICAN)/.ready
	$(MKDOCS)/bin/python $(PYTEST) $(QUICK) --ignore tests/on_pelican
	$(PELICAN)/bin/python $(PYTEST) tests/on_pelican tests/contracts -k pelican

test-floors: $(OLDEST)/.ready
	$(OLDEST)/bin/python $(PYTEST) tests/unit tests/contracts tests/on_*/test_main_job.py

# CI=true turns a missing tool from a skip into a failure.
test-slow:
	.ci/install chromium hugo iproute2 rsync
	CI=true $(MAKE) test-oldest test-newest test-browser test-installs test-actions test-hosts \
		test-forks
	$(MAKE) demo precision

test-oldest: $(OLDEST)/.ready
	$(OLDEST)/bin/python $(PYTEST) $(QUICK)

test-newest: $(CONDA)/python
	$(MAKE) test PYTHON=$(CONDA)/python/bin/python VENVS=$(VENVS)/newest

test-browser: $(MKDOCS)/.ready
	$(MKDOCS)/bin/python $(PYTEST) tests/slow/test_browser.py

test-installs: $(MKDOCS)/.ready
	$(MKDOCS)/bin/python $(PYTEST) tests/slow/test_install.py

# act is not a Python program, so the network guard cannot hold it. A network namespace does.
test-actions: $(MKDOCS)/.ready $(CONDA)/actions
	PATH="$$PATH:$(CONDA)/actions/bin" unshare --map-root-user --net sh -c \
		'ip link set lo up && $(MKDOCS)/bin/python $(PYTEST) tests/on_actions'

test-hosts: $(MKDOCS)/.ready $(PELICAN)/.ready $(HOST_TOOLS)/.installed
	HOST_TOOLS=$(HOST_TOOLS) PATH="$(CONDA)/node/bin:$$PATH" unshare --map-root-user --net sh -c \
		'ip link set lo up && $(MKDOCS)/bin/python $(PYTEST) tests/slow/hosts -k "not pelican" && \
		$(PELICAN)/bin/python $(PYTEST) tests/slow/hosts -k pelican'

$(HOST_TOOLS)/.installed: tests/slow/hosts/package.json tests/slow/hosts/match.mjs | $(CONDA)/node
	mkdir -p $(@D) && cp $^ $(@D)
	PATH="$(CONDA)/node/bin:$$PATH" npm install --prefix $(@D) --silent --no-audit --no-fund \
		--no-update-notifier
	touch $@

# Each needs an environment of its own, since a fork installs under the original's module name.
test-forks: $(addprefix $(VENVS)/,properdocs/.ready mkdocs-ng/.ready materialx/.ready)
	FORK_COMMAND=properdocs FORK_THEME=mkdocs $(VENVS)/properdocs/bin/python $(CHECK_FORK)
	FORK_COMMAND=mkdocs FORK_THEME=mkdocs $(VENVS)/mkdocs-ng/bin/python $(CHECK_FORK)
	FORK_COMMAND=mkdocs FORK_THEME=materialx $(VENVS)/materialx/bin/python $(CHECK_FORK)

lint: $(OLDEST)/.ready
	$(OLDEST)/bin/ruff check .
	$(OLDEST)/bin/ruff format --check .
	$(OLDEST)/bin/mypy

demo: $(MKDOCS)/.ready $(PELICAN)/.ready
	$(MKDOCS)/bin/python -m sample_sites.demo mkdocs
	$(PELICAN)/bin/python -m sample_sites.demo pelican
	$(MKDOCS)/bin/python -m sample_sites.demo sphinx

precision: $(MKDOCS)/.ready $(PELICAN)/.ready
	$(MKDOCS)/bin/python -m tests.benchmarks.precision $(PELICAN)

bench: $(MKDOCS)/.ready $(PELICAN)/.ready
	$(MKDOCS)/bin/python -m tests.benchmarks.speed $(PELICAN) $(ONLY)

growth: $(PELICAN)/.ready
	$(PELICAN)/bin/python -m tests.benchmarks.growth

histories: $(MKDOCS)/.ready
	$(MKDOCS)/bin/python -m tests.benchmarks.histories

fuzz: $(MKDOCS)/.ready
	$(UV) pip install --quiet --python $(MKDOCS) atheris
	$(MKDOCS)/bin/python -m tests.benchmarks.fuzz -max_total_time=180

clean:
	rm -rf $(VENVS)

$(UV):
	$(PYTHON) -m venv $(VENVS)/uv
	$(VENVS)/uv/bin/python -m pip install --quiet uv

$(CONDA)/actions: PACKAGES = act actionlint
$(CONDA)/python: PACKAGES = python=3.14
$(CONDA)/node: PACKAGES = nodejs=22
$(CONDA)/actions $(CONDA)/node $(CONDA)/python:
	micromamba create --quiet --yes --prefix $@ --override-channels -c conda-forge $(PACKAGES)

$(MKDOCS)/.ready: REQUIREMENTS = -e '.[mkdocs,sphinx]' --group mkdocs-sites
$(PELICAN)/.ready: REQUIREMENTS = -e '.[pelican]' --group pelican-sites
$(VENVS)/properdocs/.ready: REQUIREMENTS = -e . properdocs properdocs-theme-mkdocs
$(VENVS)/mkdocs-ng/.ready: REQUIREMENTS = -e . mkdocs-ng
$(VENVS)/materialx/.ready: REQUIREMENTS = -e . mkdocs-materialx
# The oldest generators can share an environment, so mypy sees them all here. The floors are
# overrides because some tools that the tests use ask for newer versions.
$(OLDEST)/.ready: $(FLOORS)
$(OLDEST)/.ready: REQUIREMENTS = -e . --requirements $(FLOORS) --overrides $(FLOORS) \
	--group mkdocs-sites --group pelican-sites --group lint

$(FLOORS): pyproject.toml | $(UV)
	$(UV) pip compile --quiet --python $(VENVS)/uv/bin/python --resolution lowest-direct \
		--no-deps --all-extras --upgrade --output-file $@ $<

$(VENVS)/%/.ready: pyproject.toml | $(UV)
	$(UV) venv --quiet --clear --python $(VENVS)/uv/bin/python $(@D)
	$(UV) pip install --quiet --compile-bytecode --python $(@D) --group test $(REQUIREMENTS)
	touch $@
