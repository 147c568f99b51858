/* An extended lambda is one that host code makes and a kernel calls. Only the host compiler knows the types
 * of what it captures, so they become the arguments of a template that both halves know. For
 *
 *     [=] __device__ (int i) { x[i] = T(i); }
 *
 * the host gets `::__kcc::make_lambda<0, ::__kcc::types<void, T>>(CLOSURE, x)`, and the device's appendix
 * gets
 *
 *     template <..., class __0, class __1> struct __kcc_lambda_0 {
 *         using T = __0;
 *         alignas(16) __1 x;
 *         ... operator()(...) const { return [this] (int i) { x[i] = T(i); } (...); }
 *     };
 *
 * with a specialization of `__kcc::lambda` that derives from it. kcc_stubs.h has the host's side.
 */
#include "hosts/cuda/split/splitter.h"

typedef struct {
    Splitter *splitter;
    size_t index, opener, marker, body;
    size_t parameters; /* Its `(`, or `body` if it has none. */
    bool copies_object;
    Map seen;
    /* For the host, each as a list with a comma before every item. */
    Text names, captures;
    Text held; /* The captures that the host's closure has. */
    Text initializers;
    /* For the device. */
    Text name_parameters, capture_parameters, members, directives;
    size_t parameter_count;
} Lambda;

static void add_name(Lambda *lambda, const char *name, LocalKind kind)
{
    Context *context = lambda->splitter->context;
    if (!map_add(context, &lambda->seen, name))
        return;
    const size_t number = lambda->parameter_count++;
    text_format(context, kind <= LOCAL_STATIC_FIELD ? &lambda->capture_parameters : &lambda->name_parameters,
                ", class __%zu", number);
    if (kind == LOCAL_TYPE) {
        text_format(context, &lambda->names, ", %s", name);
        text_format(context, &lambda->members, "using %s = __%zu; ", name, number);
    } else if (kind == LOCAL_CONSTANT || kind == LOCAL_ENUMERATOR) {
        /* The device cannot name a local enumeration, so its values go as integers. */
        const char *value = context_format(context, "%s%s", kind == LOCAL_ENUMERATOR ? "+" : "", name);
        text_format(context, &lambda->names, ", ::__kcc::constant<decltype(%s), %s>", value, value);
        text_format(context, &lambda->members, "static constexpr auto %s = __%zu::value; ", name, number);
    } else {
        /* Before C++17 a static constant may have no definition for a reference to bind to. */
        text_format(context, &lambda->captures, ", %s",
                    kind == LOCAL_STATIC_FIELD ? context_format(context, "::__kcc::copy(%s)", name) : name);
        const HostText *host = &lambda->splitter->host;
        const Stretch list = {lambda->opener + 1, lambda->marker};
        if (kind == LOCAL_FIELD || (kind == LOCAL_VARIABLE && is_one_of(host, list.first, "=")) ||
            find_word(host, list, name) < list.end)
            text_format(context, &lambda->held, ", %s", name);
        text_format(context, &lambda->members, "alignas(16) __%zu %s; ", number, name);
    }
}

static void add_static_method(Lambda *lambda, const char *name, const char *owner)
{
    Context *context = lambda->splitter->context;
    map_add(context, &lambda->seen, name);
    add_name(lambda, owner, LOCAL_TYPE);
    text_format(context, &lambda->members,
                "template <class... __A> static __device__ decltype(auto) %s(__A &&...__values) "
                "{ return %s::%s(static_cast<__A &&>(__values)...); } ",
                name, owner, name);
}

/* For a member that the device cannot reach. Its name must not come to mean something outside the class. */
static void hide_name(Lambda *lambda, const char *name)
{
    map_add(lambda->splitter->context, &lambda->seen, name);
    text_format(lambda->splitter->context, &lambda->members,
                "static ::__kcc::member_that_was_not_captured %s; ", name);
}

/* Returns false if the lambda captures by reference, which no kernel can use. */
static bool read_captures(Lambda *lambda)
{
    HostText *host = &lambda->splitter->host;
    const StretchList items = split_list(host, (Stretch){lambda->opener + 1, lambda->marker - 1});
    for (size_t index = 0; index < items.count; index++)
        if (is_one_of(host, items.items[index].first, "&"))
            return false;
    for (const Stretch *item = items.items; item < items.items + items.count; item++) {
        lambda->copies_object |= is_one_of(host, item->first, "*");
        if (!is_name(host, item->first) || item->end == item->first + 1)
            continue;
        /* An init-capture is computed once, for both copies. */
        text_format(host->context, &lambda->initializers, "auto %s; ", spell_stretch(host, *item));
        drop_tokens(host, (Stretch){item->first + 1, item->end});
        add_name(lambda, token_at(host, item->first)->text, LOCAL_VARIABLE);
    }
    return true;
}

static void read_use(Lambda *lambda, size_t use)
{
    const HostText *host = &lambda->splitter->host;
    const Name name = token_at(host, use)->text;
    const LocalList locals = find_locals(lambda->splitter, use + 1);
    for (size_t index = locals.count; index-- > 0;) {
        const Local local = locals.items[index];
        if (local.kind == LOCAL_USING || token_at(host, local.name)->text != name ||
            (local.kind == LOCAL_VARIABLE && local.name > use))
            continue;
        const bool is_inside = local.name > lambda->opener && local.name < skip_group(host, lambda->body);
        const bool holds_lambda = local.name < lambda->opener && local.end > lambda->opener;
        if (is_inside || holds_lambda)
            return;
        if (local.kind == LOCAL_STATIC_METHOD)
            add_static_method(lambda, name, token_at(host, local.owner)->text);
        /* Without `*this`, a field would be read through a host pointer. */
        else if (local.kind == LOCAL_METHOD || (local.kind == LOCAL_FIELD && !lambda->copies_object))
            hide_name(lambda, name);
        else
            add_name(lambda, name, local.kind);
        return;
    }
}

static void read_uses(Lambda *lambda)
{
    const HostText *host = &lambda->splitter->host;
    const StretchList items = split_list(
        host, (Stretch){lambda->parameters + 1,
                        lambda->parameters < lambda->body ? host->edits[lambda->parameters].partner : 0});
    for (size_t index = 0; index < items.count; index++) {
        const Declarator parameter = read_parameter(host, items.items[index].first);
        if (parameter.has_name)
            map_add(host->context, &lambda->seen, token_at(host, parameter.name)->text);
    }
    for (size_t index = lambda->marker; index < host->edits[lambda->body].partner; index++)
        if (is_name(host, index) && !map_get(&lambda->seen, token_at(host, index)->text) &&
            (!is_one_of(host, index - 1, ". -> ::") || is_one_of(host, index - 2, "this")))
            read_use(lambda, index);
    const LocalList locals = find_locals(lambda->splitter, lambda->opener);
    for (const Local *local = locals.items; local < locals.items + locals.count; local++)
        if (local->kind == LOCAL_USING && local->name < lambda->opener)
            text_format(host->context, &lambda->directives, "%s; ",
                        spell_stretch(host, (Stretch){local->name, local->end}));
}

/* From ", class __0, class __1" to ", __0, __1". */
static const char *as_arguments(Context *context, const Text *parameters)
{
    Text arguments = {0};
    for (const char *next = text_string(parameters); (next = strchr(next, '_')); next += strcspn(next, ","))
        text_format(context, &arguments, ", %.*s", (int)strcspn(next, ","), next);
    return text_string(&arguments);
}

static void write_device_class(const Lambda *lambda)
{
    Splitter *splitter = lambda->splitter;
    Context *context = splitter->context;
    const HostText *host = &splitter->host;
    Text *appendix = &splitter->appendix, qualifier = {0}, closers = {0};
    if (!strstr(text_string(appendix), "end_of_closure"))
        text_append(context, appendix,
                    "namespace __kcc { struct end_of_closure; struct member_that_was_not_captured;\n"
                    "template <class...> struct types;\n"
                    "template <class T, T number> struct constant { static constexpr T value = number; };\n"
                    "template <int, unsigned long, class...> struct lambda; }\n");
    for (size_t depth = 0; depth < splitter->braces.count && splitter->braces.items[depth].is_namespace;
         depth++) {
        const OpenBrace *space = &splitter->braces.items[depth];
        if (space->name.first == space->name.end && !space->is_unnamed)
            continue;
        text_format(context, appendix, "namespace %s { ", spell_stretch(host, space->name));
        text_append(context, &closers, "}");
        if (!space->is_unnamed)
            text_format(context, &qualifier, "%s::", spell_stretch(host, space->name));
    }
    const char *parameters = context_format(context, "%s%s", text_string(&lambda->name_parameters),
                                            text_string(&lambda->capture_parameters));
    const char *names = as_arguments(context, &lambda->name_parameters),
               *captures = as_arguments(context, &lambda->capture_parameters);
    const bool is_mutable =
        find_word(host, (Stretch){lambda->marker, lambda->body}, "mutable") < lambda->body;
    text_format(context, appendix,
                "template <unsigned long __bytes%s> struct __kcc_lambda_%zu { %s\n"
                "alignas(16) char __unused; alignas(16) char __closure[__bytes];\n"
                "template <class... __A> __device__ decltype(auto) operator()(__A &&...__values) %s\n"
                "{ %sreturn [this] __kcc_lambda_text(%zu, %zu) (static_cast<__A &&>(__values)...); } }; %s\n",
                parameters, lambda->index, text_string(&lambda->members), is_mutable ? "" : "const",
                text_string(&lambda->directives), lambda->index, splitter->lambda_count,
                text_string(&closers));
    text_format(context, appendix,
                "namespace __kcc { template <unsigned long __bytes%s> struct lambda<%zu, __bytes, "
                "end_of_closure, types<void%s>%s>\n"
                ": ::%s__kcc_lambda_%zu<__bytes%s%s> {}; }\n",
                parameters, lambda->index, names, captures, text_string(&qualifier), lambda->index, names,
                captures);
}

void rewrite_lambda(Splitter *splitter, size_t marker)
{
    HostText *host = &splitter->host;
    Lambda lambda = {.splitter = splitter,
                     .index = splitter->lambda_index - 1,
                     .opener = host->edits[marker - 1].partner,
                     .marker = marker,
                     .body = find_body(host, marker - 1)};
    if (!lambda.body)
        return;
    const size_t closer = host->edits[lambda.body].partner;
    note_functor(splitter, lambda.body);
    lambda.parameters = find_word(host, (Stretch){marker, lambda.body}, "(");
    if (read_captures(&lambda)) {
        read_uses(&lambda);
        write_device_class(&lambda);
        const char *initializers = lambda.initializers.bytes;
        insert_before(host, lambda.opener, "::__kcc::make_lambda<%zu, ::__kcc::types<void%s> >(",
                      lambda.index, text_string(&lambda.names));
        insert_after(host, closer, "%s)%s", text_string(&lambda.captures), initializers ? "; }()" : "");
        if (initializers)
            insert_before(host, lambda.opener, "[&] { %sreturn ", initializers);
    }
    if (find_word(host, (Stretch){marker, lambda.body}, "__host__") < lambda.body ||
        keeps_device_body(splitter, lambda.body))
        return;
    /* The closure still holds what it captured, so that those objects live as long as they would. */
    drop_tokens(host, (Stretch){lambda.body + 1, closer});
    insert_after(host, lambda.body, "%s::__kcc::device_only(%s%s);",
                 lambda.parameters < lambda.body ? parameter_uses(host, lambda.parameters) : "",
                 place_arguments(host, marker), text_string(&lambda.held));
}
