/* The namer. Kernels choose first, then helpers and tables, then each function's variables, the user's before
 * kcc's own. Types choose last, since hosts never see their names. */
#include "codegen/source/namer.h"

#include <string.h>

#include "ir/query.h"
#include "support/text.h"

typedef LIST_OF(Name) NameList;

typedef struct {
    Map words, tried;  /* `tried` holds the names that have been matched against the patterns */
    NameList patterns; /* each ends at a space */
} WordSet;

struct Namer {
    Context *context;
    WordSet everywhere, at_file_scope;
    Map names;       /* a function, variable, type or field -> its name */
    Map seen;        /* every name that anything in the module asks for or has */
    Map globals;     /* the names of functions, tables, types and external locals */
    Map types;       /* the names of types and enumerators, a subset of `globals` */
    Map externals;   /* a name and a signature -> the name given */
    Map next_number; /* a name -> the number to try after it, at file scope */

    /* For the current function. */
    Map wanted;  /* the user's names for its variables */
    Map visible; /* the names in scope, and the globals that it uses */
    Map next_local_number;
    NameList declared;
};

/* ---- Reserved words ---- */

static void add_words(Context *context, WordSet *set, const char *words)
{
    for (const char *end; (end = strchr(words, ' ')); words = end + 1) {
        if (words + strcspn(words, " {*") < end)
            LIST_PUSH(context, &set->patterns, words);
        else
            map_add(context, &set->words, name_intern_range(context, words, (size_t)(end - words)));
    }
}

static bool matches(const char *pattern, const char *name)
{
    while (*name && *pattern == *name)
        pattern++, name++;
    if (*pattern != '{')
        return *pattern == '*' || (*pattern == ' ' && !*name);
    while (*pattern != '}') {
        const char *rest = name;
        for (pattern++; *pattern == *rest; pattern++)
            rest++;
        if ((*pattern == ',' || *pattern == '}') && matches(strchr(pattern, '}') + 1, rest))
            return true;
        while (*pattern != ',' && *pattern != '}')
            pattern++;
    }
    return false;
}

static bool has_word(Context *context, WordSet *set, Name name)
{
    if (map_add(context, &set->tried, name))
        for (size_t index = 0; index < set->patterns.count; index++)
            if (matches(set->patterns.items[index], name))
                map_add(context, &set->words, name);
    return map_get(&set->words, name) != NULL;
}

static void add_builtin_names(Namer *namer, Target target)
{
    for (Builtin builtin = 0; builtin < BUILTIN_TOTAL; builtin++) {
        const char *spelling = builtin_row(builtin)->spellings[target];
        if (!spelling)
            continue;
        const char *last_colon = strrchr(spelling, ':');
        WordSet *set = last_colon ? &namer->at_file_scope : &namer->everywhere;
        map_add(namer->context, &set->words,
                name_intern(namer->context, last_colon ? last_colon + 1 : spelling));
    }
}

Namer *namer_create(Context *context, const Language *language)
{
    Namer *namer = NEW(context, Namer);
    namer->context = context;
    for (const char *const *words = language->reserved->everywhere; *words; words++)
        add_words(context, &namer->everywhere, *words);
    for (const char *const *words = language->reserved->at_file_scope; *words; words++)
        add_words(context, &namer->at_file_scope, *words);
    add_builtin_names(namer, language->target);
    return namer;
}

/* ---- Choosing a name ---- */

static bool is_name_character(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_';
}

/* The names of templates, operators and whatever lives in a namespace are not identifiers. */
static Name as_identifier(Context *context, Name name)
{
    const char *cursor = name;
    while (is_name_character(*cursor))
        cursor++;
    if (!*cursor && cursor > name)
        return name;
    Text text = {0};
    bool has_separator = false;
    for (cursor = name; *cursor; cursor++) {
        if (is_name_character(*cursor)) {
            if (has_separator && (text.length > 0 || *cursor <= '9'))
                text_append(context, &text, "_");
            text_append_bytes(context, &text, cursor, 1);
        }
        has_separator = !is_name_character(*cursor);
    }
    return name_intern(context, text.length ? text_string(&text) : "unnamed");
}

static Name with_suffix(Namer *namer, Name name, const char *suffix)
{
    return name_intern(namer->context, context_format(namer->context, "%s%s", name, suffix));
}

static Name unreserved(Namer *namer, Name name, bool is_at_file_scope)
{
    name = as_identifier(namer->context, name);
    if (has_word(namer->context, &namer->everywhere, name) ||
        (is_at_file_scope && has_word(namer->context, &namer->at_file_scope, name)))
        return with_suffix(namer, name, "_k");
    return name;
}

/* Returns `stem_2`, then `stem_3`, and so on. */
static Name next_numbered(Namer *namer, Map *numbers, Name stem)
{
    size_t *number = map_get(numbers, stem);
    if (!number) {
        number = NEW(namer->context, size_t);
        *number = 1;
        map_put(namer->context, numbers, stem, number);
    }
    return name_intern(namer->context, context_format(namer->context, "%s_%zu", stem, ++*number));
}

static Name give(Namer *namer, const void *thing, Name name)
{
    map_put(namer->context, &namer->names, thing, name);
    map_add(namer->context, &namer->seen, name);
    return name;
}

static Name name_global(Namer *namer, const void *thing, Name wanted)
{
    Name stem = unreserved(namer, wanted, true), name = stem;
    while (map_get(&namer->globals, name) || (name != wanted && map_get(&namer->seen, name)))
        name = next_numbered(namer, &namer->next_number, stem);
    map_add(namer->context, &namer->globals, name);
    return give(namer, thing, name);
}

Name namer_find(const Namer *namer, const void *thing)
{
    return map_get(&namer->names, thing);
}

/* ---- File scope ---- */

void namer_name_kernels(Namer *namer, Module *module)
{
    FunctionList kernels = module_kernels(module);
    for (size_t index = 0; index < kernels.count; index++)
        map_add(namer->context, &namer->seen, kernels.items[index]->name);
    for (size_t index = 0; index < kernels.count; index++)
        kernels.items[index]->entry = name_global(namer, kernels.items[index], kernels.items[index]->name);
}

typedef struct {
    Namer *namer;
    Map *names;
} NameCollector;

static void collect_variable(const NameCollector *collector, const Variable *variable)
{
    if (variable && !variable->is_temporary)
        map_add(collector->namer->context, collector->names, variable->name);
}

static void collect_declared(Statement *statement, void *data)
{
    collect_variable(data, statement->variable);
}

static void collect_parameters(const NameCollector *collector, const Function *function)
{
    for (size_t index = 0; index < function->parameters.count; index++)
        collect_variable(collector, function->parameters.items[index]);
    for (size_t index = 0; index < function->footprint.slots.count; index++)
        collect_variable(collector, function->footprint.slots.items[index].variable);
}

void namer_name_module(Namer *namer, const Module *module)
{
    NameCollector collector = {namer, &namer->seen};
    for (size_t index = 0; index < module->functions.count; index++) {
        const Function *function = module->functions.items[index];
        map_add(namer->context, &namer->seen, function->name);
        if (function->is_kernel)
            map_add(namer->context, &namer->globals, give(namer, function, function->entry));
        collect_parameters(&collector, function);
        visit_block(&function->body, &(Visitor){.statement = collect_declared, .data = &collector});
    }
    for (size_t index = 0; index < module->variables.count; index++)
        if (module->variables.items[index]->storage == STORAGE_CONSTANT)
            name_global(namer, module->variables.items[index], module->variables.items[index]->name);
    for (size_t index = 0; index < module->functions.count; index++) {
        const Function *function = module->functions.items[index];
        if (function->is_operator)
            give(namer, function, function->name);
        else if (!function->is_kernel)
            name_global(namer, function, function->name);
    }
}

/* Types and enumerators are named on first use, so they must avoid every name given so far and the name of
 * every variable still to be printed. */
static Name name_on_first_use(Namer *namer, const void *thing, Name wanted, const char *suffix)
{
    Name name = namer_find(namer, thing);
    if (name)
        return name;
    Name stem = unreserved(namer, wanted, true);
    if (map_get(&namer->seen, stem) && !map_get(&namer->types, stem))
        stem = unreserved(namer, with_suffix(namer, stem, suffix), true);
    for (name = stem; map_get(&namer->seen, name);)
        name = next_numbered(namer, &namer->next_number, stem);
    map_add(namer->context, &namer->globals, name);
    map_add(namer->context, &namer->types, name);
    return give(namer, thing, name);
}

Name namer_type(Namer *namer, const Type *type)
{
    return name_on_first_use(namer, type, type->name ? type->name : name_intern(namer->context, "unnamed"),
                             "_type");
}

Name namer_enumerator(Namer *namer, Name key, Name wanted)
{
    return name_on_first_use(namer, key, wanted, "_value");
}

/* In C++ a field may not hide a type that its struct uses. */
static void name_fields(Namer *namer, const Type *type)
{
    Map taken = {0}, numbers = {0};
    for (size_t index = 0; index < type->fields.count; index++)
        map_add(namer->context, &taken, type->fields.items[index].name);
    for (size_t index = 0; index < type->fields.count; index++) {
        const Field *field = &type->fields.items[index];
        Name stem = unreserved(namer, field->name, false), name = stem;
        while (map_get(&namer->types, name) ||
               (name != field->name && !map_add(namer->context, &taken, name)))
            name = next_numbered(namer, &numbers, stem);
        give(namer, field, name);
    }
}

Name namer_field(Namer *namer, const Type *type, size_t index)
{
    if (!namer_find(namer, &type->fields.items[index]))
        name_fields(namer, type);
    return namer_find(namer, &type->fields.items[index]);
}

/* ---- Functions ---- */

static void note_global(Expression *expression, void *data)
{
    Namer *namer = data;
    if (expression->kind == EXPRESSION_CALL)
        map_add(namer->context, &namer->visible, namer_find(namer, expression->callee));
    else if (expression->kind == EXPRESSION_VARIABLE && expression->variable->storage == STORAGE_CONSTANT)
        map_add(namer->context, &namer->visible, namer_find(namer, expression->variable));
}

static void note_wanted(Statement *statement, void *data)
{
    Namer *namer = data;
    collect_variable(&(NameCollector){namer, &namer->wanted}, statement->variable);
}

void namer_enter_function(Namer *namer, const Function *function)
{
    namer->wanted = namer->visible = namer->next_local_number = (Map){0};
    namer->declared.count = 0;
    collect_parameters(&(NameCollector){namer, &namer->wanted}, function);
    visit_block(&function->body, &(Visitor){note_wanted, note_global, namer});
}

static void make_visible(Namer *namer, Name name)
{
    map_put(namer->context, &namer->visible, name, name);
    map_add(namer->context, &namer->seen, name);
    LIST_PUSH(namer->context, &namer->declared, name);
}

/* `own` is the name that the user gave it, or NULL. */
static Name name_local(Namer *namer, Name wanted, Name own)
{
    Name stem = unreserved(namer, wanted, false), name = stem;
    while (map_get(&namer->visible, name) || map_get(&namer->types, name) ||
           (name != own && map_get(&namer->wanted, name)))
        name = next_numbered(namer, &namer->next_local_number, stem);
    make_visible(namer, name);
    return name;
}

Name namer_declare(Namer *namer, const Variable *variable)
{
    Name name = name_local(namer, variable->name, variable->is_temporary ? NULL : variable->name);
    map_put(namer->context, &namer->names, variable, name);
    return name;
}

Name namer_invent(Namer *namer, const char *hint)
{
    return name_local(namer, name_intern(namer->context, hint), NULL);
}

Name namer_declare_external(Namer *namer, const Variable *variable, const char *signature)
{
    Name key = with_suffix(namer, variable->name, context_format(namer->context, " %s", signature));
    Name name = map_get(&namer->externals, key);
    while (!name || map_get(&namer->visible, name))
        name = name_global(namer, variable, variable->name);
    map_put(namer->context, &namer->externals, key, name);
    make_visible(namer, name);
    return give(namer, variable, name);
}

size_t namer_open_scope(const Namer *namer)
{
    return namer->declared.count;
}

void namer_close_scope(Namer *namer, size_t scope)
{
    while (namer->declared.count > scope)
        map_put(namer->context, &namer->visible, namer->declared.items[--namer->declared.count], NULL);
}
