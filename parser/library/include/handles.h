/* Types of the host's APIs that reach kernels, as fields of the objects that a program passes to them. */
using cudaStream_t = struct CUstream_st *;
using cudaEvent_t = struct CUevent_st *;
using cublasHandle_t = struct cublasContext *;
using cublasLtHandle_t = struct cublasLtContext *;
using curandGenerator_t = struct curandGenerator_st *;
