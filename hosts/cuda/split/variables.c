/* A `__device__`, `__constant__` or `__managed__` variable stays in the host's half, as its shadow. The host
 * compiler works out its initial value, and a constructor registers it under its qualified name. */
#include "hosts/cuda/split/splitter.h"

static const char *qualified_name(const Splitter *splitter, Declarator declarator)
{
    const HostText *host = &splitter->host;
    Text name = {0};
    for (size_t depth = 0; depth < splitter->braces.count; depth++) {
        const Stretch space = splitter->braces.items[depth].name;
        for (size_t index = space.first; index < space.end; index++)
            if (is_name(host, index) && !is_one_of(host, index, "inline"))
                text_format(splitter->context, &name, "%s::", token_at(host, index)->text);
    }
    for (size_t index = declarator.qualified_name; index <= declarator.name; index++)
        if (is_name(host, index))
            text_format(splitter->context, &name, "%s%s", token_at(host, index)->text,
                        index < declarator.name ? "::" : "");
    return name_intern(splitter->context, text_string(&name));
}

/* The registration stands beside the variable, where its name is sure to mean it. */
static const char *registration(const Splitter *splitter, const MarkedDeclaration *declaration,
                                Declarator declarator, bool is_external)
{
    const char *written =
        spell_stretch(&splitter->host, (Stretch){declarator.qualified_name, declarator.next});
    return context_format(
        splitter->context,
        " __attribute__((constructor(101))) static void __kcc_variable_%zu() { ::__kcc::register_variable("
        "__kcc_unit, %s, \"%s\", 0%s%s%s); }",
        declarator.name, written, qualified_name(splitter, declarator),
        has_specifier(splitter, declaration, "__constant__") ? " | __KCC_IS_CONSTANT" : "",
        has_specifier(splitter, declaration, "__managed__") ? " | __KCC_IS_MANAGED" : "",
        is_external ? " | __KCC_IS_EXTERNAL" : "");
}

static bool is_const(const Splitter *splitter, const MarkedDeclaration *declaration, Stretch item,
                     Declarator declarator)
{
    return has_specifier(splitter, declaration, "constexpr") ||
           (has_specifier(splitter, declaration, "const") && declarator.qualified_name == item.first);
}

/* Without relocatable device code, nvcc takes an `extern` declaration for a definition if there is no other.
 */
static bool can_stand_in(const Splitter *splitter, const MarkedDeclaration *declaration,
                         Declarator declarator)
{
    return !splitter->source->is_relocatable && !has_specifier(splitter, declaration, "const") &&
           !is_one_of(&splitter->host, declarator.next + 1, "]");
}

void write_stand_ins(Splitter *splitter)
{
    for (size_t index = 0; index < splitter->stand_ins.count; index++) {
        const StandIn *variable = &splitter->stand_ins.items[index];
        if (map_add(splitter->context, &splitter->defined_variables, variable->name))
            insert_after(&splitter->host, variable->semicolon, "%s", variable->definition);
    }
}

void rewrite_variables(Splitter *splitter, const MarkedDeclaration *declaration)
{
    HostText *host = &splitter->host;
    bool is_internal = has_specifier(splitter, declaration, "static");
    for (size_t depth = 0; depth < splitter->braces.count; depth++) {
        /* One in a function or a class has no shadow, and nor has a template. The runtime makes their memory.
         */
        if (!splitter->braces.items[depth].is_namespace)
            return;
        is_internal |= splitter->braces.items[depth].is_unnamed;
    }
    const size_t semicolon = find_word(host, (Stretch){declaration->declarators, host->end}, ";");
    const bool is_template = declaration->header < declaration->specifiers.first;
    if (is_template && has_specifier(splitter, declaration, "__managed__"))
        diagnose(splitter->context, DIAGNOSTIC_UNSUPPORTED,
                 token_at(host, declaration->declarator.name)->span,
                 "a '__managed__' variable template is not supported");
    if (is_template || has_specifier(splitter, declaration, "typedef"))
        return;

    const bool is_extern = has_specifier(splitter, declaration, "extern");
    bool must_be_external = is_extern || has_specifier(splitter, declaration, "inline __managed__");
    const StretchList declarators = split_list(host, (Stretch){declaration->declarators, semicolon});
    for (const Stretch *item = declarators.items; item < declarators.items + declarators.count; item++) {
        const Declarator declarator = read_declarator(host, item->first);
        const Name name = qualified_name(splitter, declarator);
        const bool is_definition = !is_extern || find_word(host, *item, "= {") < item->end;
        must_be_external |= map_get(&splitter->declared_external, name) != NULL;
        if (!is_const(splitter, declaration, *item, declarator) &&
            !has_specifier(splitter, declaration, "__managed__ __shared__"))
            map_add(splitter->context, &splitter->shadows, token_at(host, declarator.name)->text);
        if (!is_definition)
            map_add(splitter->context, &splitter->declared_external, name);
        else
            map_add(splitter->context, &splitter->defined_variables, name);
        if (!declarator.has_name || has_specifier(splitter, declaration, "__shared__"))
            continue;
        if (!is_definition && can_stand_in(splitter, declaration, declarator))
            LIST_PUSH(splitter->context, &splitter->stand_ins,
                      (StandIn){name, semicolon,
                                context_format(splitter->context, " __attribute__((weak)) decltype(%s) %s;%s",
                                               token_at(host, declarator.name)->text,
                                               token_at(host, declarator.name)->text,
                                               registration(splitter, declaration, declarator, true))});
        if (!is_definition)
            continue;
        text_format(splitter->context, &splitter->appendix, KCC_SHADOW_NOTE, name);
        insert_after(host, semicolon, "%s",
                     registration(splitter, declaration, declarator,
                                  !is_internal && (must_be_external || splitter->source->is_relocatable)));
    }
    /* Without relocatable device code, each file has variables of its own. */
    const bool is_shared = has_specifier(splitter, declaration, "__shared__");
    const size_t first = pass_attributes(host, declaration->first);
    if (!is_internal && !must_be_external && (is_shared || !splitter->source->is_relocatable))
        insert_before(host, first, "static ");
    if (is_shared && !is_extern)
        insert_before(host, first, "__attribute__((unused)) ");
}

void note_functor(Splitter *splitter, size_t brace)
{
    const size_t closer = splitter->host.edits[brace].partner;
    if (splitter->uses_thrust && closer > splitter->functor.end)
        splitter->functor = (Stretch){brace, closer};
}

/* on_device() gives back anything but a shadow as it is, so only declarations must be left alone. */
void rewrite_variable_use(Splitter *splitter, size_t use)
{
    HostText *host = &splitter->host;
    const Name name = token_at(host, use)->text;
    if (!is_name(host, use) || !map_get(&splitter->shadows, name) || is_one_of(host, use + 1, "( :: {"))
        return;
    size_t first = use;
    while (is_one_of(host, first - 1, "::"))
        first -= is_name(host, first - 2) && !is_one_of(host, first - 2, "return else do") ? 2 : 1;
    if (is_one_of(host, first - 1, ". ->") || is_one_of(host, first - 2, "decltype") ||
        (first < use && is_one_of(host, first - 1, ">") && is_one_of(host, first, "::")))
        return;
    if (is_name(host, first - 1) && !is_one_of(host, first - 1, "return else do and or not xor"))
        return;
    const LocalList locals = first == use ? find_locals(splitter, use + 1) : (LocalList){0};
    for (const Local *local = locals.items; local < locals.items + locals.count; local++)
        if (local->kind != LOCAL_USING && token_at(host, local->name)->text == name &&
            (local->kind != LOCAL_VARIABLE || local->name <= use))
            return;
    insert_before(host, first, " ::__kcc::on_device<%zu>(", use);
    insert_after(host, use, ")");
}
