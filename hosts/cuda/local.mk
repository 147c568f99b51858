## Whole CUDA programs: kcc-nvcc, and the headers and libraries that stand in for NVIDIA's toolkit.

## The folders' fragments add to these. Headers keep their path below hosts/cuda/include.
nvcc_sources =
cuda_headers =
cudart_sources =
cublas_sources =
curand_sources =

include hosts/cuda/nvcc/local.mk
include hosts/cuda/split/local.mk
include hosts/cuda/include/local.mk
include hosts/cuda/runtime/local.mk
include hosts/cuda/runtime/checking/local.mk
include hosts/cuda/libraries/local.mk

## The tree is made under toolkit/ in the build folder, and installed as it is. Nothing in it names its own place.
toolkitdir = $(pkglibdir)/cuda
EXTRA_DIST += $(cuda_headers)

noinst_PROGRAMS = toolkit/bin/nvcc
toolkit_bin_nvcc_SOURCES = $(nvcc_sources)
toolkit_bin_nvcc_LDADD = libstages.la libruntime.la

## ---- The libraries ----
## They have no soname, so a program records their whole path and needs no run path, whatever links it. The names that
## makefiles ask for are linker scripts that lead to them. Libtool can do neither, so it only gathers the objects.
noinst_LTLIBRARIES += libcudart.la libcurand.la
libcudart_la_SOURCES = $(cudart_sources)
libcurand_la_SOURCES = $(curand_sources)
libcudart_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/hosts/cuda/include
libcudart_la_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
libcurand_la_CPPFLAGS = $(libcudart_la_CPPFLAGS)
toolkit_libraries = cudart curand
if WITH_CBLAS
noinst_LTLIBRARIES += libcublas.la
libcublas_la_SOURCES = $(cublas_sources)
libcublas_la_CPPFLAGS = $(libcudart_la_CPPFLAGS) $(CBLAS_CFLAGS)
libcublas_la_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
toolkit_libraries += cublas
toolkit_aliases = cublasLt:cublas
endif

link_toolkit_library = $(AM_V_CCLD)$(MKDIR_P) $(@D) && $(CC) $(CFLAGS) $(LDFLAGS) -shared -pthread -o $@ \
	-Wl,-z,nodelete -Wl,--whole-archive .libs/$(<:.la=.a) -Wl,--no-whole-archive
with_cudart = -Ltoolkit/lib64 -l:libkcc-cudart.so.1 -Wl,-rpath,'$$ORIGIN' -lm

toolkit/lib64/libkcc-cudart.so.1: libcudart.la libstages.la libruntime.la
	$(link_toolkit_library) -Wl,-u,kcc_internal_checker -Wl,--exclude-libs,libstages.a:libruntime.a \
	  -Wl,--start-group .libs/libstages.a .libs/libruntime.a -Wl,--end-group \
	  $(OPENMP_CFLAGS) $(libstages_la_LIBADD)
toolkit/lib64/libkcc-curand.so.1: libcurand.la toolkit/lib64/libkcc-cudart.so.1
	$(link_toolkit_library) $(with_cudart)
toolkit/lib64/libkcc-cublas.so.1: libcublas.la toolkit/lib64/libkcc-cudart.so.1
	$(link_toolkit_library) $(OPENMP_CFLAGS) $(CBLAS_LIBS) $(with_cudart)

## The rest of NVIDIA's libraries are empty archives. Makefiles name many that they do not use, and a real one must never
## be found instead. A call to one fails to link, by name.
empty_libraries = cuda cudadevrt culibos cublas cublas_static cublasLt cublasLt_static cudnn cufft cufft_static cufftw \
	cufile cupti cusolver cusolver_static cusparse cusparse_static nccl nppc nppial nppicc nppidei nppif nppig nppim \
	nppist nppisu nppitc npps nvblas nvJitLink nvjpeg nvrtc nvvm nvToolsExt nvidia-ml

## CMake wants nvvm/libdevice to exist, and some projects look in lib or in nvvm/lib64.
toolkit/stamp: Makefile
	$(AM_V_GEN)set -e; $(MKDIR_P) toolkit/lib64 toolkit/nvvm/libdevice; cd toolkit; \
	rm -f include lib nvvm/lib64 lib64/*.a lib64/*.so ../kcc-nvcc; \
	$(LN_S) "$(abs_srcdir)/hosts/cuda/include" include; $(LN_S) lib64 lib; $(LN_S) ../lib64 nvvm/lib64; \
	for name in $(empty_libraries); do echo '!<arch>' >lib64/lib$$name.a; done; \
	for pair in $(toolkit_libraries) $(toolkit_aliases); do \
	  name=$${pair%:*}; rm -f lib64/lib$$name.a; \
	  echo "INPUT(libkcc-$${pair#*:}.so.1)" | tee lib64/lib$$name.so >lib64/lib$${name}_static.a; \
	done; \
	$(LN_S) toolkit/bin/nvcc ../kcc-nvcc; touch stamp

all-local: toolkit/stamp $(toolkit_libraries:%=toolkit/lib64/libkcc-%.so.1)

install-exec-local: install-toolkit
install-toolkit: toolkit/bin/nvcc all-local
	@set -e; tree="$(DESTDIR)$(toolkitdir)"; echo " install $$tree"; \
	$(MKDIR_P) "$$tree/bin" "$$tree/lib64" "$$tree/nvvm/libdevice" "$(DESTDIR)$(bindir)"; \
	$(INSTALL_PROGRAM) toolkit/bin/nvcc "$$tree/bin"; \
	$(INSTALL_PROGRAM) toolkit/lib64/*.so.1 "$$tree/lib64"; \
	$(INSTALL_DATA) toolkit/lib64/*.so toolkit/lib64/*.a "$$tree/lib64"; \
	for header in $(cuda_headers:hosts/cuda/%=%); do \
	  $(MKDIR_P) "$$tree/$${header%/*}"; $(INSTALL_DATA) "$(srcdir)/hosts/cuda/$$header" "$$tree/$$header"; \
	done; \
	ln -sfn lib64 "$$tree/lib"; ln -sfn ../lib64 "$$tree/nvvm/lib64"; \
	ln -sfr "$$tree/bin/nvcc" "$(DESTDIR)$(bindir)/kcc-nvcc"

uninstall-toolkit:
	rm -rf "$(DESTDIR)$(toolkitdir)" "$(DESTDIR)$(bindir)/kcc-nvcc"

clean-toolkit:
	rm -rf toolkit/include toolkit/lib toolkit/lib64 toolkit/nvvm toolkit/stamp kcc-nvcc

.PHONY: install-toolkit uninstall-toolkit clean-toolkit
