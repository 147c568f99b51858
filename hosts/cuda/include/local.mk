cuda_headers += \
	hosts/cuda/include/builtin_types.h \
	hosts/cuda/include/cuda.h \
	hosts/cuda/include/cuda_profiler_api.h \
	hosts/cuda/include/cuda_runtime.h \
	hosts/cuda/include/cuda_runtime_api.h \
	hosts/cuda/include/device_launch_parameters.h \
	hosts/cuda/include/driver_functions.h \
	hosts/cuda/include/driver_types.h \
	hosts/cuda/include/host_defines.h \
	hosts/cuda/include/kcc_attributes.def \
	hosts/cuda/include/kcc_errors.def \
	hosts/cuda/include/library_types.h \
	hosts/cuda/include/vector_functions.h \
	hosts/cuda/include/vector_types.h
cuda_headers += hosts/cuda/include/kcc_registration.h
cuda_headers += hosts/cuda/include/math_functions.h
cuda_headers += hosts/cuda/include/device_functions.h
cuda_headers += hosts/cuda/include/kcc_stubs.h
