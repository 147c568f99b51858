libstages_la_SOURCES += \
	parser/library/catalog.h \
	parser/library/collectives.c \
	parser/library/common.c \
	parser/library/conversions.c \
	parser/library/cuda_functions.c \
	parser/library/cuda_memory.c \
	parser/library/cuda_packed.c \
	parser/library/formula.c \
	parser/library/groups.h \
	parser/library/headers.c \
	parser/library/headers.h \
	parser/library/library.c \
	parser/library/library.h \
	parser/library/macros.c \
	parser/library/transfers.c \
	parser/library/opencl_functions.c \
	parser/library/opencl_ordering.c \
	parser/library/printf.c \
	parser/library/refused_names.c \
	parser/library/signature.c \
	parser/library/subgroup_size.c \
	parser/library/subgroups.c \
	parser/library/type_names.c \
	parser/library/unit_functions.c
unit_SOURCES += tests/unit/library_test.c

## In the order of reading: each may use what the earlier ones declare. Host code shares the two of cuRAND.
library_headers = \
	parser/library/include/cuda_runtime.h \
	parser/library/include/new.h \
	parser/library/include/handles.h \
	parser/library/include/cuComplex.h \
	parser/library/include/cuda_fp16.h \
	parser/library/include/cuda_bf16.h \
	hosts/cuda/include/curand_generators.h \
	hosts/cuda/include/curand_distributions.h \
	parser/library/include/type_traits.h \
	parser/library/include/cstddef.h \
	parser/library/include/initializer_list.h \
	parser/library/include/limits.h \
	parser/library/include/utility.h \
	parser/library/include/tuple.h \
	parser/library/include/array.h \
	parser/library/include/functional.h \
	parser/library/include/iterator.h \
	parser/library/include/algorithm.h \
	parser/library/include/numeric.h \
	parser/library/include/atomic.h \
	parser/library/include/cuda_atomic.h \
	parser/library/include/cuda_pipeline.h \
	parser/library/include/cooperative_groups.h \
	parser/library/include/group_algorithms.h \
	parser/library/include/thrust.h
EXTRA_DIST += parser/library/embed.awk $(library_headers)
CLEANFILES += parser/library/embedded.inc

parser/library/embedded.inc: $(srcdir)/parser/library/embed.awk $(library_headers)
	$(AM_V_GEN)$(MKDIR_P) parser/library && \
		(cd $(srcdir) && LC_ALL=C $(AWK) -f parser/library/embed.awk $(library_headers)) >$@.new && mv $@.new $@

parser/library/headers.lo: parser/library/embedded.inc
