/* What kcc-nvcc leaves in an object, and both it and the CUDA runtime read back. Later releases must read
 * today's objects, so these two texts change only under a new version.
 *
 * A unit is UNIT_MAGIC, then " VERSION ID KIND SIZE:", then that many bytes of source archive. ID is 16
 * hexadecimal digits, and KIND is `r` for relocatable device code or else `w`.
 *
 * A kernel's description is the __PRETTY_FUNCTION__ of kcc_stubs.h's __kcc_describe(), which holds
 *     = __kcc::description<__kcc::arguments<SIZES, ALIGNMENTS>, __kcc_kernel_ID_DEFINITION_COUNT_NAME<...> >]
 * The host compiler writes that, with the template arguments of each instance that it makes.
 */
#ifndef KCC_HOSTS_CUDA_UNITS_H
#define KCC_HOSTS_CUDA_UNITS_H

#include <kcc/hosting.h>

#define UNIT_MAGIC "\211KCCUNIT"
#define DESCRIPTION_MARK "= __kcc::description<"
/* With its ID, a symbol of each relocatable unit, by which a link can ask for that member of an archive. */
#define UNIT_SYMBOL_PREFIX "__kcc_unit_"
#define KERNEL_TAG_PREFIX "__kcc_kernel_"

enum { UNIT_VERSION = 1 };

typedef struct {
    uint64_t id;
    bool is_relocatable;
    kcc_unit unit;
} UnitRecord;

/* `text` starts with the magic, and has a NUL at most `size` bytes on. Returns false if it is damaged, or is
 * of a later version. */
bool unit_read(const char *text, size_t size, UnitRecord *record);

typedef struct {
    uint64_t unit_id;
    kcc_instance instance;
    size_t parameter_count;
    size_t layout[]; /* each parameter's size, and then each one's alignment */
} KernelDescription;

/* Returns one allocation, for free(), or NULL if the text is no description. */
KernelDescription *description_read(const char *text);

/* The first parameter that the host lays out otherwise than the device, or NULL. */
const kcc_parameter_info *description_mismatch(const KernelDescription *description,
                                               const kcc_kernel_info *kernel);

#endif
