/* A kernel's body becomes a stub, which the host compiler overloads and instantiates like any function:
 *
 *     template <class T> struct TAG;
 *     template <class T> void scale(T *x) { ::__kcc::kernel<__kcc_unit, TAG<T>, void(decltype(x)),
 * scale<T>>::launch(x); }
 *
 * TAG names the definition, as units.h describes, and has the kernel's own template parameters.
 */
#include "hosts/cuda/split/splitter.h"
#include "hosts/cuda/units.h"

#include <inttypes.h>

typedef struct {
    Text header, tag_arguments; /* the tag's template parameters, and what it is given for them */
    Text template_arguments;
    Text types, arguments;
} Stub;

static void append_item(Context *context, Text *list, const char *item, bool is_pack)
{
    text_format(context, list, "%s%s%s", list->length ? ", " : "", item, is_pack ? "..." : "");
}

/* Gives the parameter a name of our own if it has none, or if its own would hide the kernel's. */
static const char *name_parameter(Splitter *splitter, const MarkedDeclaration *kernel, Declarator parameter)
{
    HostText *host = &splitter->host;
    const char *name = token_at(host, parameter.name)->text;
    if (parameter.has_name && name != token_at(host, kernel->declarator.name)->text)
        return name;
    name = context_format(splitter->context, "__kcc_%zu", parameter.name - kernel->first);
    drop_tokens(host, (Stretch){parameter.name, parameter.next});
    insert_before(host, parameter.name, " %s ", name);
    return name;
}

static void read_template_header(Splitter *splitter, const MarkedDeclaration *kernel, Stub *stub)
{
    const HostText *host = &splitter->host;
    StretchList parameters = template_parameters(host, kernel->header);
    /* The last parameters are left to their defaults if they have no names, since they serve only SFINAE. */
    for (; parameters.count; parameters.count--) {
        const Declarator last = read_template_parameter(host, LIST_LAST(&parameters).first);
        if (last.has_name || !is_one_of(host, last.next, "="))
            break;
    }
    for (const Stretch *item = parameters.items; item < parameters.items + parameters.count; item++) {
        const Declarator parameter = read_template_parameter(host, item->first);
        const char *name = name_parameter(splitter, kernel, parameter);
        if (is_one_of(host, item->first, "auto") && parameter.name == item->first + 1) {
            append_item(splitter->context, &stub->header, "class", false);
            append_item(splitter->context, &stub->tag_arguments,
                        context_format(splitter->context, "decltype(::__kcc::cast_for(%s))", name), false);
        }
        const size_t end = find_word(host, (Stretch){parameter.next, item->end}, "=");
        append_item(splitter->context, &stub->header,
                    context_format(splitter->context, "%s %s %s",
                                   spell_stretch(host, (Stretch){item->first, parameter.name}), name,
                                   spell_stretch(host, (Stretch){parameter.next, end})),
                    false);
        append_item(splitter->context, &stub->template_arguments, name, parameter.is_pack);
        append_item(splitter->context, &stub->tag_arguments, name, parameter.is_pack);
    }
}

static void read_parameters(Splitter *splitter, const MarkedDeclaration *kernel, Stub *stub)
{
    const HostText *host = &splitter->host;
    const StretchList parameters =
        split_list(host, (Stretch){kernel->parameters + 1, host->edits[kernel->parameters].partner});
    for (const Stretch *item = parameters.items; item < parameters.items + parameters.count; item++) {
        if (item->end == item->first + 1 && is_one_of(host, item->first, "void"))
            continue;
        const Declarator parameter = read_parameter(host, item->first);
        const char *name = name_parameter(splitter, kernel, parameter);
        append_item(splitter->context, &stub->types,
                    context_format(splitter->context, "::__kcc::parameter<decltype(%s)>", name),
                    parameter.is_pack);
        append_item(splitter->context, &stub->arguments, name, parameter.is_pack);
    }
}

static const char *tag_name(const Splitter *splitter, const MarkedDeclaration *kernel)
{
    const Name name = token_at(&splitter->host, kernel->declarator.name)->text;
    size_t definition = 0, count = 0;
    for (const MarkedDeclaration *other = splitter->kernels.items;
         other < splitter->kernels.items + splitter->kernels.count; other++)
        if (token_at(&splitter->host, other->declarator.name)->text == name) {
            definition += other < kernel;
            count++;
        }
    return context_format(splitter->context, KERNEL_TAG_PREFIX "%016" PRIx64 "_%zu_%zu_%s", splitter->id,
                          definition, count, name);
}

static void write_stub(Splitter *splitter, const MarkedDeclaration *kernel)
{
    Context *context = splitter->context;
    HostText *host = &splitter->host;
    const Declarator *declarator = &kernel->declarator;
    const bool has_header = kernel->header < kernel->specifiers.first;
    Stub stub = {0};
    if (has_header)
        read_template_header(splitter, kernel, &stub);
    read_parameters(splitter, kernel, &stub);

    const char *tag = tag_name(splitter, kernel);
    const char *arguments = context_format(context, "<%s >", text_string(&stub.template_arguments));
    if (stub.header.length)
        insert_before(host, kernel->first, "extern \"C++\" { template <%s > struct %s; } ", stub.header.bytes,
                      tag);
    else
        insert_before(host, kernel->first, "struct %s; ", tag);
    /* An explicit specialization may have written its arguments already. */
    const bool needs_arguments = has_header && declarator->next == declarator->name + 1;
    insert_before(host, kernel->body, "{ ::__kcc::kernel<__kcc_unit, %s%s, void(%s), &%s%s >::launch(%s); }",
                  tag, stub.header.length ? context_format(context, "<%s >", stub.tag_arguments.bytes) : "",
                  text_string(&stub.types),
                  spell_stretch(host, (Stretch){declarator->qualified_name, declarator->next}),
                  needs_arguments ? arguments : "", text_string(&stub.arguments));
}

void write_stubs(Splitter *splitter)
{
    for (size_t index = 0; index < splitter->kernels.count; index++)
        write_stub(splitter, &splitter->kernels.items[index]);
}
