cuda_headers += hosts/cuda/include/kcc_registration.h
