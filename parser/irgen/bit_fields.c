/* Bit-fields. The IR holds each run of them as one unsigned integer, or as an array of such, and a field may
 * lie across several. They are read and written with shifts and masks, from the lowest bit up. */
#include "parser/irgen/irgen.h"
#include "parser/irgen/places.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/declarators.h"

/* The bits of a field that lie in one unit. */
typedef struct {
    Expression *place;
    unsigned start; /* The first bit, within the unit. */
    unsigned width;
} BitRange;

static BitRange piece_at(Sema *sema, const Expression *object, const FieldLayout *placement, unsigned done)
{
    const Field *run = &object->type->fields.items[placement->index];
    uint64_t unit = 8 * type_innermost(run->type)->size, bit = placement->offset - 8 * run->offset + done;
    Expression *place = ir_member(sema->module, copy(sema, object), placement->index);
    unsigned start = (unsigned)(bit % unit), room = (unsigned)unit - start, rest = placement->width - done;
    return (BitRange){run->type->kind == TYPE_ARRAY ? element_place(sema, place, bit / unit) : place, start,
                      room < rest ? room : rest};
}

static const Type *working_type(const Expression *object, const FieldLayout *placement)
{
    return type_scalar(placement->width > 32 ||
                               type_innermost(object->type->fields.items[placement->index].type)->size > 4
                           ? TYPE_ULONG
                           : TYPE_UINT);
}

static Expression *with_constant(Sema *sema, Operation operation, Expression *value, uint64_t constant)
{
    if (operation != OPERATION_BIT_AND && !constant)
        return value;
    Expression *operand = ir_constant(sema->module, value->type,
                                      scalar_normalize(value->type, (Scalar){.bits = constant}), value->span);
    operand->is_hexadecimal = operation == OPERATION_BIT_AND;
    return ir_binary(sema->module, operation, value, operand);
}

static uint64_t mask_of(unsigned width)
{
    return UINT64_MAX >> (64 - width);
}

Expression *load_bits(Sema *sema, Expression *object, const Symbol *field)
{
    Module *module = sema->module;
    const FieldLayout *placement = field->placement;
    const Type *working = working_type(object, placement), *type = lower_type(sema, field->type, field->span);
    Expression *bits = NULL;
    for (unsigned done = 0; done < placement->width;) {
        BitRange piece = piece_at(sema, object, placement, done);
        Expression *part =
            with_constant(sema, OPERATION_SHIFT_RIGHT,
                          ir_convert(module, ir_load(module, piece.place), working), piece.start);
        part = with_constant(sema, OPERATION_SHIFT_LEFT,
                             with_constant(sema, OPERATION_BIT_AND, part, mask_of(piece.width)), done);
        bits = bits ? ir_binary(module, OPERATION_BIT_OR, bits, part) : part;
        done += piece.width;
    }
    if (type_is_signed(field->type->kind == SOURCE_ENUM
                           ? lower_type(sema, underlying_type(sema, field->type), field->span)
                           : type)) {
        uint64_t spare = 8 * working->size - placement->width;
        bits = ir_convert(module, with_constant(sema, OPERATION_SHIFT_LEFT, bits, spare),
                          type_integer(working->size, true));
        bits = with_constant(sema, OPERATION_SHIFT_RIGHT, bits, spare);
    }
    return ir_convert(module, bits, type);
}

void store_bits(Sema *sema, Expression *object, const Symbol *field, Expression *value)
{
    Module *module = sema->module;
    const FieldLayout *placement = field->placement;
    const Type *working = working_type(object, placement);
    value = ir_convert(module, value, working);
    if (piece_at(sema, object, placement, 0).width < placement->width) {
        value = spill_value(sema, "bits", value);
        pin_place(sema, object);
    }
    for (unsigned done = 0; done < placement->width;) {
        BitRange piece = piece_at(sema, object, placement, done);
        Expression *part = with_constant(sema, OPERATION_BIT_AND,
                                         with_constant(sema, OPERATION_SHIFT_RIGHT, copy(sema, value), done),
                                         mask_of(piece.width));
        Expression *others = with_constant(
            sema, OPERATION_BIT_AND,
            ir_convert(module, ir_load_for(module, LOAD_FOR_BIT_FIELD, copy(sema, piece.place)), working),
            ~(mask_of(piece.width) << piece.start));
        part = with_constant(sema, OPERATION_SHIFT_LEFT, part, piece.start);
        emit_assignment(sema, piece.place,
                        ir_convert(module,
                                   piece.width == 8 * piece.place->type->size
                                       ? part
                                       : ir_binary(module, OPERATION_BIT_OR, others, part),
                                   piece.place->type),
                        object->span);
        done += piece.width;
    }
}
