/* Types and declarators.
 *
 * Every type gets the size and alignment that ir/types.h gives it, so structs need no padding of ours. Where
 * a target has no such type, the file defines one: a half is its 16 bits, and a vector is an aligned struct.
 * A packed field is declared as its bytes, so nothing depends on how a target's compiler packs.
 */
#include <inttypes.h>

#include "codegen/source/printer.h"

static const char *const scalar_words[TYPE_VECTOR] = {"void",   "bool",  "char",  "uchar", "short",
                                                      "ushort", "int",   "uint",  "long",  "ulong",
                                                      "half",   "float", "double"};

const char *type_word(SourcePrinter *printer, const Type *type)
{
    const Type *lane = type_lane(type);
    const char *word =
        scalar_words[lane->kind == TYPE_HALF && !printer->language->has_half ? TYPE_USHORT : lane->kind];
    return type == lane ? word : context_format(printer->context, "%s%u", word, type_lane_count(type));
}

const char *lane_name(const Type *vector, unsigned lane)
{
    static const char *const letters[] = {"x", "y", "z", "w"};
    static const char *const numbers[MAXIMUM_LANES] = {"s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7",
                                                       "s8", "s9", "sa", "sb", "sc", "sd", "se", "sf"};
    return vector->count <= COUNT_OF(letters) ? letters[lane] : numbers[lane];
}

const char *alignment_text(SourcePrinter *printer, uint32_t align, uint32_t natural)
{
    const Language *language = printer->language;
    if (align <= natural)
        return "";
    return context_format(printer->context, "%s(%u)%s ", language->alignment_keyword, align,
                          language->alignment_end);
}

static const char *aliasing_attribute(bool is_aliased)
{
    return is_aliased ? "__attribute__((may_alias)) " : "";
}

/* ---- Names of types ---- */

static const char *scalar_name(SourcePrinter *printer, const Type *type, bool is_in_memory)
{
    const Language *language = printer->language;
    printer->uses_double |= type->kind == TYPE_DOUBLE;
    if (type->kind == TYPE_BOOL && is_in_memory && !language->has_sized_bool)
        return language->scalars[TYPE_UCHAR];
    if (type->kind == TYPE_HALF && !language->has_half)
        write_once(
            printer, &printer->aliases,
            context_format(printer->context, "typedef %s kcc_half;\n", language->scalars[TYPE_USHORT]));
    return language->scalars[type->kind];
}

static const char *aliased_scalar_name(SourcePrinter *printer, const Type *type)
{
    Context *context = printer->context;
    const char *name = context_format(context, "kcc_aliased_%s", scalar_words[type->kind]);
    write_once(printer, &printer->aliases,
               context_format(context, "typedef %s %s%s;\n", scalar_name(printer, type, true),
                              aliasing_attribute(true), name));
    return name;
}

bool needs_vector_definition(SourcePrinter *printer, const Type *vector)
{
    return !printer->language->vector_name(printer, vector);
}

static const char *define_vector(SourcePrinter *printer, const Type *type)
{
    Context *context = printer->context;
    const char *name =
        context_format(context, "kcc_%s%u", scalar_words[type->element->kind], type_lane_count(type));
    Text text = {0};
    text_format(context, &text, "struct %s%s%s { %s ", alignment_text(printer, type->align, 0),
                aliasing_attribute(printer->language->has_strict_aliasing), name,
                scalar_name(printer, type->element, true));
    /* A vector of three lanes gets a fourth field, so that a copy keeps all of its bytes. */
    for (unsigned lane = 0; lane < type->size / type->element->size; lane++)
        text_format(context, &text, "%s%s", lane ? ", " : "",
                    lane < type->count ? lane_name(type, lane) : "unused");
    text_append(context, &text, "; };\n");
    write_once(printer, &printer->aliases, text_string(&text));
    return name;
}

/* The name of a vector or struct type. The first use arranges for its definition to be printed. */
static const char *compound_name(SourcePrinter *printer, const Type *type)
{
    const char *name = map_get(&printer->struct_names, type);
    if (name)
        return name;
    if (type->kind == TYPE_STRUCT) {
        name = namer_type(printer->namer, type);
        LIST_PUSH(printer->context, &printer->structs, type);
    } else {
        printer->uses_double |= type->element->kind == TYPE_DOUBLE;
        name = printer->language->vector_name(printer, type);
        name = name ? name : define_vector(printer, type);
    }
    map_put(printer->context, &printer->struct_names, type, name);
    return name;
}

/* ---- Declarators ---- */

static const char *qualifier_text(SourcePrinter *printer, ObjectTraits traits)
{
    static const char *const words[] = {"", "const ", "volatile ", "const volatile "};
    const char *space = printer->language->spaces[traits.space];
    /* The keyword for constant memory already says const. */
    unsigned kept = traits.space == SPACE_CONSTANT ? 0 : QUALIFIER_CONST | QUALIFIER_VOLATILE;
    const char *qualifiers = words[traits.qualifiers & kept];
    return *space ? context_format(printer->context, "%s%s", space, qualifiers) : qualifiers;
}

static const char *pointer_declaration(SourcePrinter *printer, const Type *type, const char *declarator,
                                       ObjectTraits traits)
{
    const char *restricted =
        traits.qualifiers & QUALIFIER_RESTRICT ? printer->language->restrict_keyword : "";
    const char *qualifiers = qualifier_text(printer, traits);
    declarator = context_format(printer->context, type->element->kind == TYPE_ARRAY ? "(*%s%s%s)" : "*%s%s%s",
                                qualifiers, restricted, declarator);
    bool is_aliased =
        traits.is_aliased || aliasing_has(printer->aliasing.pointers_to, type_innermost(type->element));
    AddressSpace space = type->space == SPACE_UNKNOWN ? SPACE_PRIVATE : type->space;
    return declaration_text(printer, type->element, declarator,
                            (ObjectTraits){space, type->qualifiers, true, is_aliased});
}

const char *declaration_text(SourcePrinter *printer, const Type *type, const char *declarator,
                             ObjectTraits traits)
{
    Context *context = printer->context;
    if (type->kind == TYPE_POINTER)
        return pointer_declaration(printer, type, declarator, traits);
    if (type->kind == TYPE_ARRAY) {
        traits.is_in_memory = true;
        declarator = type->count ? context_format(context, "%s[%" PRIu64 "]", declarator, type->count)
                                 : context_format(context, "%s[]", declarator);
        return declaration_text(printer, type->element, declarator, traits);
    }
    const char *name = type->kind >= TYPE_VECTOR ? compound_name(printer, type)
                       : traits.is_aliased       ? aliased_scalar_name(printer, type)
                                                 : scalar_name(printer, type, traits.is_in_memory);
    const char *qualifiers = qualifier_text(printer, traits);
    if (!*qualifiers && !*declarator)
        return name;
    return context_format(context, "%s%s%s%s", qualifiers, name, *declarator ? " " : "", declarator);
}

const char *type_text(SourcePrinter *printer, const Type *type)
{
    return declaration_text(printer, type, "", (ObjectTraits){0});
}

const char *cast_text(SourcePrinter *printer, const Type *type)
{
    bool is_aliased =
        type->kind == TYPE_POINTER && aliasing_has(printer->aliasing.casts_to, type_innermost(type->element));
    return declaration_text(printer, type, "", (ObjectTraits){.is_aliased = is_aliased});
}

const char *variable_text(SourcePrinter *printer, const Variable *variable, const char *name)
{
    const Usage *usage = usage_of(&printer->usage, variable);
    ObjectTraits traits = {.qualifiers = variable->qualifiers, .is_in_memory = usage->is_addressed};
    return declaration_text(printer, variable->type, name, traits);
}

/* ---- Definitions of structs ---- */

typedef struct {
    SourcePrinter *printer;
    Map declared, defined;
} Definitions;

static const char *struct_keyword(const Type *type)
{
    return type->is_union ? "union" : "struct";
}

static void forward_declare(Definitions *definitions, const Type *type)
{
    SourcePrinter *printer = definitions->printer;
    if (!map_add(printer->context, &definitions->declared, type))
        return;
    const char *name = compound_name(printer, type);
    if (printer->language->is_cpp)
        put_format(printer, "\n%s %s;\n", struct_keyword(type), name);
    else
        put_format(printer, "\ntypedef %s %s %s;\n", struct_keyword(type), name, name);
}

static void print_field(SourcePrinter *printer, const Type *type, size_t index)
{
    const Field *field = &type->fields.items[index];
    const Type *held = field_is_packed(field)
                           ? type_array(printer->types, type_scalar(TYPE_UCHAR), field->type->size)
                           : field->type;
    put_format(printer, "    %s%s;\n", alignment_text(printer, field->align, held->align),
               declaration_text(printer, held, namer_field(printer->namer, type, index),
                                (ObjectTraits){.is_in_memory = true}));
}

/* Empty braces zero a union's first member, so its largest goes there. */
static void print_fields(SourcePrinter *printer, const Type *type)
{
    if (map_get(&printer->unions_as_bytes, type) || (type->fields.count == 0 && type->size > 0))
        put_format(printer, "    %s kcc_bytes[%" PRIu64 "];\n", printer->language->scalars[TYPE_UCHAR],
                   type->size);
    size_t first = 0;
    for (size_t index = 0; type->is_union && index < type->fields.count; index++)
        if (type->fields.items[index].type->size > type->fields.items[first].type->size)
            first = index;
    for (size_t index = 0; index < type->fields.count; index++)
        print_field(printer, type, index == 0 ? first : index - (index <= first));
}

static void print_definition(Definitions *definitions, const Type *type, uint32_t natural_align)
{
    SourcePrinter *printer = definitions->printer;
    const char *name = compound_name(printer, type);
    bool is_typedef = map_add(printer->context, &definitions->declared, type) && !printer->language->is_cpp;
    put_format(printer, "\n%s%s %s%s%s%s{\n", is_typedef ? "typedef " : "", struct_keyword(type),
               alignment_text(printer, type->align, natural_align),
               aliasing_attribute(map_get(&printer->aliasing.structs, type)), is_typedef ? "" : name,
               is_typedef ? "" : " ");
    print_fields(printer, type);
    put_format(printer, "}%s%s;\n", is_typedef ? " " : "", is_typedef ? name : "");
}

static void define(Definitions *definitions, const Type *type)
{
    if (!type->is_complete) {
        forward_declare(definitions, type);
        return;
    }
    if (!map_add(definitions->printer->context, &definitions->defined, type))
        return;
    uint32_t natural_align = 1;
    for (size_t index = 0; index < type->fields.count; index++) {
        const Field *field = &type->fields.items[index];
        natural_align = field->align > natural_align ? field->align : natural_align;
        const Type *part = field->type;
        bool needs_size = true;
        for (; part->kind == TYPE_POINTER || part->kind == TYPE_ARRAY; part = part->element)
            needs_size = part->kind == TYPE_ARRAY;
        if (part->kind == TYPE_STRUCT && needs_size)
            define(definitions, part);
        else if (part->kind == TYPE_STRUCT)
            forward_declare(definitions, part);
    }
    print_definition(definitions, type, natural_align);
}

void print_struct_definitions(SourcePrinter *printer)
{
    Definitions definitions = {.printer = printer};
    for (size_t index = 0; index < printer->structs.count; index++)
        define(&definitions, printer->structs.items[index]);
}
