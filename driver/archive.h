/* The source archive: the options and the files of a compilation, packed into an image so that the devices
 * that check launches can compile it again anywhere. The language only ever grows, so any later release can
 * do that, which would not be true of a dump of the IR.
 *
 * It is a run of records. Each is a letter, a decimal length, a colon, and that many bytes:
 *     o  one word of the options          n  the source's name          s  the source's text
 *     f  the text of an included file     p  a path that leads to the latest `f`
 * A unit of a whole CUDA program (<kcc/hosting.h>) has more:
 *     a  its appendix, which marks it as a unit, even if that is empty
 *     k  an instance of a kernel, as "DEFINITION COUNT NAME ARGUMENTS"
 *     u  the archive of another unit, which may define what this one only declares
 */
#ifndef KCC_DRIVER_ARCHIVE_H
#define KCC_DRIVER_ARCHIVE_H

#include "driver/compilation.h"

/* Call this after compiling for every target of the image, so that all included files have been read. */
Text archive_pack(const Compilation *compilation);
/* Gives a new compilation the archive's options and source. A damaged archive abandons the work. */
void archive_unpack(Compilation *compilation, const unsigned char *bytes, size_t size);

#endif
