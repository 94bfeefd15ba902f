# Short names for the CMake commands. All but plain `make` first install the Debian packages that they lack.
#   make          build build/wavegrind, and all else that `cmake --install build` installs
#   make package  build a Debian package in build/
#   make demo     profile an example
#   make test     run the tests
#   make bench    time wavegrind beside Oclgrind and PoCL; pass options in ARGS
#   make conformance  run piglit's OpenCL tests; pass options in ARGS
#   make examples  refresh the output in the walk-throughs of examples/
#   make screenshot  renew the README's picture
#   make validate compare predictions with real GPUs; pass options in ARGS
#   make triton   compare Triton kernels with NumPy, both from PyPI; pass options in ARGS
#   make fuzz     fuzz each parser of FUZZ, by default all, for CPU_SECONDS
#   make races    run the tests of the engine and the driver under ThreadSanitizer
#   make lint     check format and style
#   make format   fix the format

# With relative paths, checkouts share what ccache holds.
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_NOHASHDIR := 1

INSTALL_PACKAGES := cmake/install-packages
configure = cmake -S . -B $1 --log-level=WARNING $$(test -f $1/CMakeCache.txt || echo -G Ninja) \
	-DCMAKE_CXX_COMPILER_LAUNCHER=$$(command -v ccache >/dev/null && echo ccache)
CONFIGURE := $(call configure,build)
CPP_FILES = $(shell find $(wildcard cmake src tests bench examples/library) -name '*.cpp' -o -name '*.h')

.PHONY: all package demo test bench validate conformance examples screenshot triton fuzz races lint format clean
.NOTPARALLEL:

all:
	@$(CONFIGURE) || { echo 'If a package is missing, `make demo` installs it.' >&2; exit 1; }
	cmake --build build --target wavegrind_product

package:
	@$(INSTALL_PACKAGES) build package
	@$(MAKE) --no-print-directory all
	cd build && cpack

demo:
	@$(INSTALL_PACKAGES) build
	@$(MAKE) --no-print-directory all
	build/wavegrind profile examples/transpose.cl

test:
	@$(INSTALL_PACKAGES) build test
	@$(CONFIGURE) -DWAVEGRIND_TESTS=ON
	cmake --build build
	ctest --test-dir build --output-on-failure --no-tests=error --parallel $$(nproc)

bench:
	@$(INSTALL_PACKAGES) build test bench
	@$(CONFIGURE) -DWAVEGRIND_TESTS=ON
	cmake --build build --target wavegrind wavegrind_bench
	build/wavegrind_bench $(ARGS)

conformance:
	@$(INSTALL_PACKAGES) build conformance
	@$(MAKE) --no-print-directory all
	conformance/piglit.py $(ARGS)

examples:
	@$(INSTALL_PACKAGES) build test
	@$(MAKE) --no-print-directory all
	python3 tests/examples/walkthroughs.py build/wavegrind --refresh

screenshot:
	@$(INSTALL_PACKAGES) build test
	@$(MAKE) --no-print-directory all
	python3 tests/html/screenshot.py build/wavegrind docs/page.webp

validate:
	@$(INSTALL_PACKAGES) build validate
	@$(MAKE) --no-print-directory all
	validation/validate.py build/wavegrind --plot docs/accuracy.svg $(ARGS)

triton:
	@$(INSTALL_PACKAGES) build triton
	@$(MAKE) --no-print-directory all
	@test -x build/triton/venv/bin/pip || /usr/bin/python3 -m venv build/triton/venv
	@build/triton/venv/bin/pip install --quiet --disable-pip-version-check triton==3.9.0 numpy==2.4.6
	build/triton/venv/bin/python conformance/triton_check.py $(ARGS)

CPU_SECONDS := 600
fuzz:
	@$(INSTALL_PACKAGES) build test fuzz
	@$(call configure,build-fuzz) -DWAVEGRIND_TESTS=ON -DWAVEGRIND_SANITIZE=fuzz \
		-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
	cmake --build build-fuzz --target wavegrind_fuzz
	for target in $(or $(FUZZ),$$(build-fuzz/wavegrind_fuzz --list)); do \
		build-fuzz/wavegrind_fuzz $$target $(CPU_SECONDS) || exit; \
	done

races: export TSAN_OPTIONS := halt_on_error=1
races:
	@$(INSTALL_PACKAGES) build test
	@$(call configure,build-races) -DWAVEGRIND_TESTS=ON -DWAVEGRIND_SANITIZE=thread
	cmake --build build-races --target test_engine test_published test_opencl
	ctest --test-dir build-races --output-on-failure -R '^(engine|published|opencl)$$'
	build-races/wavegrind profile examples/transpose.cl --global 512,128 --local 32,8 --threads 4 \
		--device r9-fury-x,mi300x,rx9070xt,h100 >/dev/null

lint:
	@$(INSTALL_PACKAGES) build test lint
	@$(CONFIGURE) -DWAVEGRIND_TESTS=ON
	@clang-format-22 --dry-run --Werror $(CPP_FILES)
	.ci/lint-python
	.ci/tidy

format:
	@$(INSTALL_PACKAGES) lint
	@clang-format-22 -i $(CPP_FILES)

clean:
	rm -rf build build-fuzz build-races
