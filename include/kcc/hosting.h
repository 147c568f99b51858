/* What the clients in hosts/ need of the compiler and the runtime, beyond the two public headers.
 *
 * This header is not installed. Those clients are built and released with kcc, so it may change freely.
 */
#ifndef KCC_HOSTING_H
#define KCC_HOSTING_H

#include <kcc/compiler.h>
#include <stdbool.h>
#include <stdio.h>

/* ---- Units ----
 * A unit is the device's half of one file of a CUDA program: its text, its headers and its options, as a
 * source archive. The host compiler decides which kernels it has, and the host owns its variables. */

typedef struct kcc_unit {
    const unsigned char *archive;
    size_t size;
} kcc_unit;

/* One instance of a kernel, as the host compiler spells it. */
typedef struct kcc_instance {
    const char *name;      /* with no qualifier */
    const char *arguments; /* such as "<float, 256>"; empty unless the definition is a template */
    /* Which of the file's definitions of kernels with that name it is, and how many the host compiler saw. */
    size_t definition, definition_count;
} kcc_instance;

typedef enum kcc_unit_goal {
    KCC_UNIT_DECLARATIONS, /* check what can be checked while other units' functions are missing */
    KCC_UNIT_CHECK,        /* report all that KCC_UNIT_RUN would, without making code */
    KCC_UNIT_RUN,          /* an image with code for this machine */
    KCC_UNIT_INTERPRET,    /* an image for the "sanitize" and "profile" devices */
    /* With no instances: describe the variables whose initial values hold pointers, as the parameters of
     * kernel 0. A pointer to a function has the device's value, whose top bit is set. Any other pointer is
     * zero or KCC_ADDRESS_WITH_OFFSET, and any other data may be zeros. */
    KCC_UNIT_FUNCTION_TABLES,
    KCC_UNIT_SUPPLIERS, /* only fill in the request's `supplies` */
} kcc_unit_goal;

/* The address is past the start of a variable, so it may be that variable's end. */
enum { KCC_ADDRESS_WITH_OFFSET = 1 };

typedef struct kcc_unit_request {
    kcc_unit_goal goal;
    /* The kernels are in the first unit. Any others supply the functions that it only declares. */
    const kcc_unit *units;
    size_t unit_count;
    const kcc_instance *instances;
    size_t instance_count;
    uint32_t block[3]; /* the only block size that the code must serve, or zeros */
    bool *supplies;    /* NULL, or a flag for each unit, which is set if another takes a definition from it */
} kcc_unit_request;

/* In an appendix, with a variable's qualified name: the host has that variable too, and gives its first
 * value. */
#define KCC_SHADOW_NOTE "/* shadow %s */\n"

/* Reads the file `name` and its headers, and packs them with the options, which are kcc_compile()'s.
 * `appendix` is text that is compiled as if it stood at the end of the file. */
kcc_status kcc_pack_unit(const char *name, const char *appendix, const char *const *options,
                         kcc_program **program);
/* After kcc_pack_unit(). */
kcc_unit kcc_program_unit(const kcc_program *program);
/* After kcc_pack_unit(), the path of a file that it read, or NULL past the last. */
const char *kcc_program_file(const kcc_program *program, size_t index);

kcc_status kcc_compile_unit(const kcc_unit_request *request, kcc_program **program);

typedef struct kcc_parameter_info {
    const char *name; /* of a variable, its qualified name */
    size_t size, align;
    bool is_pointer;
    bool is_variable;        /* a __device__ or __constant__ variable, whose address the host passes */
    size_t unit;             /* of a variable: the index of the unit that names it */
    const void *initializer; /* of a variable: `size` bytes, or NULL for zeros */
} kcc_parameter_info;

typedef struct kcc_kernel_info {
    const char *name; /* for kcc_launch_hosted() */
    const kcc_parameter_info *parameters;
    size_t parameter_count;
    size_t static_shared_bytes;
    const char *dynamic_array; /* the name of its extern __shared__ array, or NULL */
    size_t dynamic_element_bytes;
    uint32_t maximum_threads; /* from __launch_bounds__, or 0 */
} kcc_kernel_info;

/* After kcc_compile_unit(), the kernel of the request's instance with that index. NULL if the goal was
 * KCC_UNIT_DECLARATIONS. */
const kcc_kernel_info *kcc_program_kernel(const kcc_program *program, size_t instance);

/* ---- Launches with real addresses, on the devices that run in this process ---- */

/* For a pointer parameter: `data` is the pointer's value. */
#define KCC_ARGUMENT_ADDRESS ((kcc_argument_kind)4)

void *kcc_buffer_address(const kcc_buffer *buffer);

typedef struct kcc_hosted_launch {
    kcc_launch launch;
    const kcc_image *image;
    const char *kernel;
    const kcc_argument *arguments;
    size_t argument_count;
    bool is_cooperative; /* All its blocks must run at once, since they may wait for each other. */
    const char *file;    /* The place of the launch in the host's source, or NULL. */
    uint32_t line;
    FILE *output; /* On the CPU, where printf writes. NULL is standard output. */
    /* On the CPU, an illegal access gives KCC_ERROR_DEVICE and does not end the process. */
    bool catches_faults;
    uint64_t addressed_bytes; /* An estimate of the memory that it reaches through addresses. */
    /* On the CPU, if `end_block` is not 0, only the blocks with linear indices in this range run. */
    uint64_t first_block, end_block;
    struct kcc_supervision *supervision; /* for the "sanitize" and "profile" devices; may be NULL */
} kcc_hosted_launch;

kcc_status kcc_launch_hosted(kcc_device *device, const kcc_hosted_launch *launch);

/* ---- Checking a whole program, on the "sanitize" and "profile" devices ---- */

/* The way that a byte is touched: a set of these. A plain read is neither. */
enum { KCC_TOUCH_WRITES = 1, KCC_TOUCH_IS_ATOMIC = 2, KCC_TOUCH_KINDS = 4 };

/* What the host knows of some memory, and learns from the launches that use it. */
typedef struct kcc_watch {
    size_t margin; /* A pointer that lies this far outside the memory is still taken to be meant for it. */
    /* Called before a launch uses the memory, perhaps more than once and on any thread. It makes the memory
     * accessible, and may fill in `unwritten`. `name` is what the kernel calls it, or NULL. */
    void (*reach)(struct kcc_watch *watch, const char *name);
    unsigned char *unwritten; /* a flag for each byte, or NULL if all count as written */
    _Atomic bool is_changed;  /* A launch sets this if a plain store changes the memory. */
} kcc_watch;

/* As kcc_wrap(). The watch must last until the buffer is freed. */
kcc_status kcc_wrap_watched(kcc_device *device, void *memory, size_t size, kcc_watch *watch,
                            kcc_buffer **buffer);

/* The CPU itself, whatever KCC_DEVICE says. */
kcc_status kcc_open_processor(kcc_device **device);

/* What would have stopped the launch on a GPU. */
typedef enum kcc_fault {
    KCC_FAULT_NONE,
    KCC_FAULT_ADDRESS,
    KCC_FAULT_ALIGNMENT,
    KCC_FAULT_ASSERTION
} kcc_fault;

typedef struct kcc_supervision {
    /* Runs the blocks from `first` up to `end`, which KCC_SAMPLE_BLOCKS leaves unchecked. It is called on the
     * launching thread, and returns false if the launch should not go on. */
    bool (*run_unchecked)(uint64_t first, uint64_t end, void *data);
    /* On the "sanitize" device, it is told of each run of bytes that the checked blocks touched in one way.
     */
    void (*touch)(const void *start, size_t size, unsigned kind, void *data);
    void *data;
    /* Results. */
    kcc_fault fault;
    bool is_cut_short; /* A finding has ended it. */
    bool may_signal; /* The kernel has fences or volatile stores, and may tell the host when data is ready. */
} kcc_supervision;

typedef struct kcc_remark {
    const char *file; /* NULL for no place */
    uint32_t line;
    const char *message;
} kcc_remark;

typedef struct kcc_host_finding {
    const char *name; /* of a diagnostic */
    bool is_warning;
    const kcc_remark *remarks; /* the finding, and then its notes */
    size_t remark_count;
    size_t aside_count; /* This many of the last notes do not tell it from an earlier finding. */
} kcc_host_finding;

/* Says that the process is one program, which kcc_end_program() will end. Profiles are then summed, and
 * documents for standard error are held back until then. A checking device must be open for all three. */
void kcc_begin_program(void);
/* Logs a finding, unless its lines have had one of its kind. It does its work on the calling thread. */
void kcc_log_finding(const kcc_host_finding *finding);
/* Writes what was held back, and the summary. Returns whether any finding was an error. */
bool kcc_end_program(void);

#endif
