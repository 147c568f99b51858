/* Outlines declarations with no table of names. The one hard question is whether a `<` opens template
 * arguments: it is taken to if a name precedes it and a `>` closes it within the statement. */
#include "hosts/cuda/split/outline.h"

#define QUALIFIERS "const volatile __restrict__ __restrict __const "
#define TYPE_WORDS                                                                                       \
    "void bool char short int long signed unsigned float double auto wchar_t char8_t char16_t char32_t " \
    "__int128"
#define OTHER_SPECIFIERS                                                                                    \
    "static extern inline __inline__ __inline constexpr consteval constinit typedef register thread_local " \
    "mutable friend virtual explicit typename struct class union enum __extension__ "

size_t pass_attributes(const HostText *host, size_t index)
{
    for (;;)
        if (is_one_of(host, index, "__attribute__ __attribute alignas __declspec"))
            index = skip_group(host, index + 1);
        else if (is_one_of(host, index, "[") && is_one_of(host, index + 1, "["))
            index = skip_group(host, index);
        else
            return index;
}

/* Whether the name is a value: a trait's, or one that the same template header has declared. */
static bool names_value(const HostText *host, size_t header, size_t name)
{
    for (size_t index = header; index < name; index++)
        if (token_at(host, index)->text == token_at(host, name)->text && is_one_of(host, index + 1, ", =") &&
            !is_one_of(host, index - 1, "class typename"))
            return true;
    return is_one_of(host, name, "value");
}

size_t skip_angles(const HostText *host, size_t index)
{
    if (!is_one_of(host, index, "<"))
        return index;
    long depth = 1;
    for (size_t next = index + 1; next < host->end && !is_one_of(host, next, "; ) ] }");
         next = skip_group(host, next)) {
        depth += is_one_of(host, next, "<") && is_name(host, next - 1) && !names_value(host, index, next - 1);
        depth -= is_one_of(host, next, ">") + 2 * is_one_of(host, next, ">>");
        if (depth <= 0)
            return next + 1;
    }
    return index;
}

size_t skip_name(const HostText *host, size_t index)
{
    size_t end = index;
    for (size_t next = index + is_one_of(host, index, "::"); is_name(host, next); next = end + 1) {
        next += is_one_of(host, next, "template");
        end = is_one_of(host, next, "decltype __decltype typeof __typeof__ __typeof")
                  ? skip_group(host, next + 1)
              : is_one_of(host, next, "operator") ? next + 1
                                                  : skip_angles(host, next + 1);
        if (!is_one_of(host, end, "::"))
            break;
    }
    return end;
}

size_t skip_template_header(const HostText *host, size_t keyword)
{
    size_t index = skip_angles(host, keyword + 1);
    for (const char *joins = "requires"; is_one_of(host, index, joins); joins = "&& || and or") {
        index++;
        if (is_one_of(host, index, "requires"))
            index = skip_group(host, find_word(host, (Stretch){index, host->end}, "{ ;"));
        else
            index = is_name(host, index) ? skip_name(host, index) : skip_group(host, index);
    }
    return index;
}

size_t pass_specifiers(const HostText *host, size_t index, bool *has_type)
{
    *has_type = false;
    for (;;) {
        index = pass_attributes(host, index);
        if (is_one_of(host, index, QUALIFIERS OTHER_SPECIFIERS SPACE_MARKERS) ||
            (token_at(host, index)->kind == TOKEN_STRING && is_one_of(host, index - 1, "extern"))) {
            index++;
        } else if (is_one_of(host, index, TYPE_WORDS)) {
            *has_type = true;
            index++;
        } else if (!*has_type && skip_name(host, index) > index) {
            *has_type = true;
            index = skip_name(host, index);
        } else {
            return index;
        }
    }
}

StretchList split_list(const HostText *host, Stretch list)
{
    StretchList items = {0};
    size_t first = list.first;
    for (size_t index = first; index < list.end;) {
        if (is_one_of(host, index, ",")) {
            LIST_PUSH(host->context, &items, (Stretch){first, index});
            first = index + 1;
        }
        const bool may_open = is_name(host, index - 1) && !names_value(host, list.first, index - 1);
        const size_t after = may_open ? skip_angles(host, index) : index;
        index = after > index && after <= list.end + 1 ? after : skip_group(host, index);
    }
    if (first < list.end)
        LIST_PUSH(host->context, &items, (Stretch){first, list.end});
    return items;
}

size_t declaration_start(const HostText *host, size_t index)
{
    /* A `}` before an operator belongs to a value in a template's header. */
    while (index && !is_one_of(host, index - 1, "; { :") &&
           (!is_one_of(host, index - 1, "}") || is_one_of(host, index, "> >> , && ||")))
        index = host->edits[index - 1].partner < index ? host->edits[index - 1].partner : index - 1;
    if (is_one_of(host, index - 1, ":") && !is_one_of(host, index - 2, "public protected private"))
        return declaration_start(host, index - 1);
    return index;
}

size_t find_body(const HostText *host, size_t closer)
{
    bool in_initializers = false;
    for (size_t index = closer + 1; index < host->end;) {
        if (is_one_of(host, index, "{") && (!in_initializers || is_one_of(host, index - 1, ") } ...")))
            return host->edits[index].partner > index ? index : 0;
        if (is_one_of(host, index, "; = ) ] }") || (!in_initializers && is_one_of(host, index, ",")))
            break;
        in_initializers |= is_one_of(host, index, ":");
        index = is_name(host, index) ? skip_name(host, index) : skip_group(host, index);
    }
    return 0;
}

/* As in `int (max)(int, int)`, which keeps a macro from taking the name. */
static bool brackets_function_name(const HostText *host, size_t index)
{
    const size_t end = is_one_of(host, index, "(") ? skip_name(host, index + 1) : index;
    return end > index + 1 && is_one_of(host, end, ")") && is_one_of(host, end + 1, "(");
}

Declarator read_declarator(const HostText *host, size_t index)
{
    Declarator declarator = {0};
    for (;; index++) {
        index = pass_attributes(host, index);
        declarator.is_pack |= is_one_of(host, index, "...");
        if (is_one_of(host, index, "(") && is_one_of(host, index + 1, "* &"))
            declarator.is_nested = true;
        else if (!brackets_function_name(host, index) &&
                 !is_one_of(host, index, QUALIFIERS SPACE_MARKERS " * & && ..."))
            break;
    }
    declarator.name = declarator.qualified_name = index;
    declarator.next = skip_name(host, index);
    declarator.has_name = declarator.next > index;
    for (; index < declarator.next; index = skip_angles(host, index + 1))
        if (is_name(host, index))
            declarator.name = index;
    return declarator;
}

Declarator read_parameter(const HostText *host, size_t index)
{
    bool has_type;
    return read_declarator(host, pass_specifiers(host, index, &has_type));
}

bool is_type_parameter(const HostText *host, size_t index)
{
    const size_t name = index + 1 + is_one_of(host, index + 1, "...");
    return is_one_of(host, index, "class typename") && !is_one_of(host, name, "::") &&
           !(is_name(host, name) && is_one_of(host, name + 1, ":: <"));
}

Declarator read_template_parameter(const HostText *host, size_t index)
{
    if (is_one_of(host, index, "template"))
        return read_declarator(host, skip_angles(host, index + 1) + 1);
    return is_type_parameter(host, index) ? read_declarator(host, index + 1) : read_parameter(host, index);
}

StretchList template_parameters(const HostText *host, size_t keyword)
{
    const size_t end = skip_angles(host, keyword + 1);
    return split_list(host, (Stretch){keyword + 2, end - 1});
}

/* Whether the nearest declaration of the name outside braces gives it a value, or an enumeration lists it. */
static bool names_constant(const HostText *host, size_t name)
{
    for (size_t index = name; index-- > 0;) {
        const size_t partner = host->edits[index].partner;
        if (partner < index && !is_one_of(host, partner - 1, "enum") && !is_one_of(host, partner - 2, "enum"))
            index = partner;
        else if (token_at(host, index)->text == token_at(host, name)->text &&
                 is_one_of(host, index - 1, "class struct union enum typename using"))
            return false;
        else if (token_at(host, index)->text == token_at(host, name)->text &&
                 (is_one_of(host, index + 1, "= }") ||
                  (is_one_of(host, index - 1, "{ ,") && is_one_of(host, index + 1, ",") &&
                   is_one_of(host, find_word(host, (Stretch){index, name}, "; > } )"), "}"))))
            return true;
    }
    return false;
}

bool holds_initializer(const HostText *host, size_t opener)
{
    const size_t closer = host->edits[opener].partner;
    if (closer <= opener + 1 || !is_one_of(host, closer + 1, "; ,"))
        return false;
    bool has_type;
    size_t index = pass_specifiers(host, opener + 1, &has_type);
    if (!has_type)
        return !is_one_of(host, index, "...");
    if (is_one_of(host, opener + 1, "true false nullptr sizeof __null static_cast") ||
        (index == opener + 2 && !is_one_of(host, opener + 1, TYPE_WORDS) && names_constant(host, opener + 1)))
        return true;
    /* What follows a parameter's type is a declarator, and no number or operator. */
    while (is_one_of(host, index, "( * &"))
        index++;
    return token_at(host, index)->kind == TOKEN_NUMBER || is_one_of(host, index, "+ - / % << | .");
}
