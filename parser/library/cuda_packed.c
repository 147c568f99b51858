/* CUDA's SIMD intrinsics, which see an unsigned int as two halfwords or four bytes: __vadd2, __vmaxs4.
 *
 * Each is one operation on a pair of lanes x and y. The lanes are widened to int, where nothing overflows,
 * and the result is cut to the lane's width. The macros paste that into a formula for each width. */
#include "parser/library/catalog.h"

// clang-format off
/* The lane of a value that has `above` bits above it, when `rest` bits are not the lane's. */
#define SIGNED(value, above, rest)   "(signed(" value " << " #above ") >> " #rest ")"
#define UNSIGNED(value, above, rest) "int(" value " << " #above " >> " #rest ")"

/* An operation also gets the largest signed value of a lane. */
#define LANE(operation, lane, above, rest, top) "uint(" operation(lane("a", above, rest), lane("b", above, rest), top) ")"
#define HALFWORD(operation, lane, above) "(" LANE(operation, lane, above, 16, "32767") " << 16 >> " #above ")"
#define BYTE(operation, lane, above)     "(" LANE(operation, lane, above, 24, "127") " << 24 >> " #above ")"

#define PACKED(name, signature, operation, lane) \
    {name "2", signature, .formula = HALFWORD(operation, lane, 0) " | " HALFWORD(operation, lane, 16)}, \
    {name "4", signature, .formula = BYTE(operation, lane, 0) " | " BYTE(operation, lane, 8) " | " \
                                     BYTE(operation, lane, 16) " | " BYTE(operation, lane, 24)}
#define SUMMED(name, operation, lane) \
    {name "2", "u(uu)", .formula = LANE(operation, lane, 0, 16, "") " + " LANE(operation, lane, 16, 16, "")}, \
    {name "4", "u(uu)", .formula = LANE(operation, lane, 0, 24, "") " + " LANE(operation, lane, 8, 24, "") " + " \
                                   LANE(operation, lane, 16, 24, "") " + " LANE(operation, lane, 24, 24, "")}
#define UNARY(name, operation)        PACKED(name, "u(u)", operation, SIGNED)
#define BINARY(name, operation, lane) PACKED(name, "u(uu)", operation, lane)
#define BOTH_SIGNS(name, operation)   BINARY(name "s", operation, SIGNED), BINARY(name "u", operation, UNSIGNED)

#define SIGNED_RANGE(value, top)   "max(min(" value ", " top "), -1 - " top ")"
#define UNSIGNED_RANGE(value, top) "max(min(" value ", 2 * " top " + 1), 0)"

#define MAGNITUDE(x, y, top)            "abs(" x ")"
#define MAGNITUDE_SATURATED(x, y, top)  "min(int(abs(" x ")), " top ")"
#define NEGATION(x, y, top)             "0 - " x
#define NEGATION_SATURATED(x, y, top)   "min(0 - " x ", " top ")"
#define SUM(x, y, top)                  x " + " y
#define SUM_SIGNED(x, y, top)           SIGNED_RANGE(x " + " y, top)
#define SUM_UNSIGNED(x, y, top)         UNSIGNED_RANGE(x " + " y, top)
#define DIFFERENCE(x, y, top)           x " - " y
#define DIFFERENCE_SIGNED(x, y, top)    SIGNED_RANGE(x " - " y, top)
#define DIFFERENCE_UNSIGNED(x, y, top)  UNSIGNED_RANGE(x " - " y, top)
#define DISTANCE(x, y, top)             "abs(" x " - " y ")"
#define HALF_SUM(x, y, top)             "(" x " + " y ") >> 1"
#define AVERAGE(x, y, top)              "(" x " + " y " + int(" x " + " y " >= 0)) >> 1" /* away from zero */
#define LARGER(x, y, top)               "max(" x ", " y ")"
#define SMALLER(x, y, top)              "min(" x ", " y ")"

/* __vset gives 1 for a truth, and __vcmp a lane of ones. */
#define SET_EQ(x, y, top) "int(" x " == " y ")"
#define SET_NE(x, y, top) "int(" x " != " y ")"
#define SET_LT(x, y, top) "int(" x " < " y ")"
#define SET_LE(x, y, top) "int(" x " <= " y ")"
#define SET_GT(x, y, top) "int(" x " > " y ")"
#define SET_GE(x, y, top) "int(" x " >= " y ")"
#define MASK_EQ(x, y, top) "0 - " SET_EQ(x, y, top)
#define MASK_NE(x, y, top) "0 - " SET_NE(x, y, top)
#define MASK_LT(x, y, top) "0 - " SET_LT(x, y, top)
#define MASK_LE(x, y, top) "0 - " SET_LE(x, y, top)
#define MASK_GT(x, y, top) "0 - " SET_GT(x, y, top)
#define MASK_GE(x, y, top) "0 - " SET_GE(x, y, top)

static const Row rows[] = {
    UNARY("__vabs", MAGNITUDE),                      UNARY("__vabsss", MAGNITUDE_SATURATED),
    UNARY("__vneg", NEGATION),                       UNARY("__vnegss", NEGATION_SATURATED),
    BINARY("__vadd", SUM, UNSIGNED),                 BINARY("__vsub", DIFFERENCE, UNSIGNED),
    BINARY("__vaddss", SUM_SIGNED, SIGNED),          BINARY("__vsubss", DIFFERENCE_SIGNED, SIGNED),
    BINARY("__vaddus", SUM_UNSIGNED, UNSIGNED),      BINARY("__vsubus", DIFFERENCE_UNSIGNED, UNSIGNED),
    BINARY("__vhaddu", HALF_SUM, UNSIGNED),          BOTH_SIGNS("__vavg", AVERAGE),
    BOTH_SIGNS("__vmax", LARGER),                    BOTH_SIGNS("__vmin", SMALLER),
    BOTH_SIGNS("__vabsdiff", DISTANCE),
    SUMMED("__vsads", DISTANCE, SIGNED),             SUMMED("__vsadu", DISTANCE, UNSIGNED),
    BINARY("__vseteq", SET_EQ, UNSIGNED),            BINARY("__vcmpeq", MASK_EQ, UNSIGNED),
    BINARY("__vsetne", SET_NE, UNSIGNED),            BINARY("__vcmpne", MASK_NE, UNSIGNED),
    BOTH_SIGNS("__vsetlt", SET_LT),                  BOTH_SIGNS("__vcmplt", MASK_LT),
    BOTH_SIGNS("__vsetle", SET_LE),                  BOTH_SIGNS("__vcmple", MASK_LE),
    BOTH_SIGNS("__vsetgt", SET_GT),                  BOTH_SIGNS("__vcmpgt", MASK_GT),
    BOTH_SIGNS("__vsetge", SET_GE),                  BOTH_SIGNS("__vcmpge", MASK_GE),
};
// clang-format on

const FunctionTable cuda_packed_functions = {rows, COUNT_OF(rows)};
