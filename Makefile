PYTHON ?= python3
VENVS ?= .venvs
PYTEST_ARGS ?= -n auto --dist worksteal

# The newest Material and the newest Pelican cannot share an environment.
MKDOCS := $(VENVS)/mkdocs
PELICAN := $(VENVS)/pelican
OLDEST := $(VENVS)/oldest
FLOORS := $(VENVS)/floors.txt
UV := $(VENVS)/uv/bin/uv
CHECK_FORK = -m pytest $(PYTEST_ARGS) tests/forks/check_fork.py

.PHONY: test test-oldest test-actions test-forks lint demo precision bench growth histories fuzz clean

test: $(MKDOCS)/.ready $(PELICAN)/.ready
	$(MKDOCS)/bin/python -m pytest $(PYTEST_ARGS) --ignore tests/on_pelican --ignore tests/on_actions
	$(PELICAN)/bin/python -m pytest $(PYTEST_ARGS) tests/on_pelican

# The recipes need check-jsonschema, which cannot run on our floor of click.
test-oldest: $(OLDEST)/.ready
	$(OLDEST)/bin/python -m pytest $(PYTEST_ARGS) --ignore tests/on_actions

# act is not a Python program, so the network guard cannot hold it. A network namespace does.
test-actions: $(MKDOCS)/.ready
	unshare --map-root-user --net sh -c \
		'ip link set lo up && $(MKDOCS)/bin/python -m pytest $(PYTEST_ARGS) tests/on_actions'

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
