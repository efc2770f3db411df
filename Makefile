# The front door. Plain CMake works too for those who have the dependencies.
BUILD ?= build
PREFIX ?= $(HOME)/.local
DIST ?= $(BUILD)/dist
SANITIZERS ?= address,undefined
RUN = . $(BUILD)/environment.sh &&
CUVET = $(abspath $(BUILD))/bin/cuvet

.PHONY: all install archive wheel demo test replay sanitize fuzz lint format docs facts clean

all: $(BUILD)/build.ninja
	$(RUN) ninja -C $(BUILD) cuvet

$(BUILD)/environment.sh: scripts/install-dependencies
	scripts/install-dependencies $(BUILD)

$(BUILD)/build.ninja: $(BUILD)/environment.sh
	$(RUN) cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS)

install: all
	$(RUN) cmake --install $(BUILD) --prefix "$(PREFIX)" --strip >/dev/null

archive: all
	name=cuvet-$$($(CUVET) --version | cut -d' ' -f2)-linux-$$(uname -m) && rm -rf $(BUILD)/$$name && mkdir -p "$(DIST)" && \
	  $(MAKE) install PREFIX=$(abspath $(BUILD))/$$name && tar czf "$(DIST)/$$name.tar.gz" -C $(BUILD) $$name

wheel: all
	$(RUN) python3 -m pip wheel --quiet --no-deps --wheel-dir "$(DIST)" .

demo: all
	$(RUN) CUVET=$(CUVET) scripts/demo $(BUILD)/demo

test: all
	$(RUN) ninja -C $(BUILD) cuvet-unit-tests cuvet-facts
	$(RUN) CUVET=$(CUVET) scripts/install-test-toolchains
	$(RUN) $(BUILD)/bin/cuvet-unit-tests --gtest_brief=1
	$(RUN) lit --verbose --show-unsupported $(LIT_FLAGS) $(BUILD)/tests

# Also compiles every rule's cases and fixes on real compilers.
replay: all
	$(RUN) CUVET=$(CUVET) scripts/install-test-toolchains replay
	$(MAKE) test LIT_FLAGS='--param replay=1 $(LIT_FLAGS)'

sanitize: $(BUILD)/environment.sh
	$(RUN) scripts/sanitize $(BUILD)/sanitize/$(if $(findstring thread,$(SANITIZERS)),thread,address) $(SANITIZERS) $(LIT_FLAGS)

fuzz: $(BUILD)/environment.sh
	$(RUN) scripts/fuzz $(BUILD)/fuzz $(FUZZ_SECONDS)

lint: $(BUILD)/build.ninja
	$(RUN) scripts/lint $(BUILD)

format: $(BUILD)/environment.sh
	$(RUN) scripts/lint $(BUILD) --fix

docs: all
	$(CUVET) rule --format markdown >docs/rules.md

# make facts RELEASES=cuda@13.6
facts: $(BUILD)/build.ninja
	$(RUN) ninja -C $(BUILD) cuvet-facts && $(BUILD)/bin/cuvet-facts . $(RELEASES)

clean:
	rm -rf $(BUILD)
