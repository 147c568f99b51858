/* One walk over the host's tokens finds all that is CUDA and not C++, and hands each piece to its rewrite.
 * The device's half is then packed from the original files, and becomes a string in the host's half. */
#include "hosts/cuda/split/splitter.h"
#include "hosts/cuda/units.h"

#include <inttypes.h>

bool has_specifier(const Splitter *splitter, const MarkedDeclaration *declaration, const char *words)
{
    return find_word(&splitter->host, declaration->specifiers, words) < declaration->specifiers.end;
}

/* A function's parameters are in the first bracket after its name. `operator()` has one more before that. */
static size_t find_parameters(const HostText *host, const MarkedDeclaration *declaration)
{
    size_t index = declaration->declarator.next;
    const bool is_bracketed = !declaration->declarator.is_nested && is_one_of(host, index, ")");
    if (is_one_of(host, index - 1, "operator"))
        return find_word(host, (Stretch){skip_group(host, index), host->end}, "( ;");
    if (is_one_of(host, index, "::") && is_one_of(host, index + 1, "~"))
        index++;
    if (is_one_of(host, index, "~"))
        index = skip_name(host, index + 1);
    index = pass_attributes(host, index + is_bracketed);
    const bool may_be_variable = declaration->header == declaration->specifiers.first;
    return is_one_of(host, index, "(") && !(may_be_variable && holds_initializer(host, index)) ? index : 0;
}

static MarkedDeclaration outline_declaration(const Splitter *splitter, size_t marker)
{
    const HostText *host = &splitter->host;
    MarkedDeclaration declaration = {.first = declaration_start(host, marker)};
    /* In `struct Point {...} __device__ origin`, the marker follows the definition of the type. */
    if (is_one_of(host, declaration.first - 1, "}")) {
        const size_t brace = host->edits[declaration.first - 1].partner,
                     start = declaration_start(host, brace);
        bool has_type;
        const size_t end = pass_specifiers(host, start, &has_type);
        if (is_one_of(host, end, "{ :") &&
            find_word(host, (Stretch){start, end}, "struct class union enum") < end)
            declaration.first = start;
    }
    size_t index = declaration.header = declaration.first;
    for (; is_one_of(host, index, "template"); index = skip_template_header(host, index))
        declaration.header = index;
    declaration.specifiers.first = index;
    bool has_type;
    index = pass_specifiers(host, index, &has_type);
    /* The specifiers may define a struct. */
    if (is_one_of(host, index, "{ :"))
        index = skip_group(host, find_word(host, (Stretch){index, host->end}, "{ ;"));
    while (is_one_of(host, pass_attributes(host, index), SPACE_MARKERS " static const volatile"))
        index = pass_attributes(host, index) + 1;
    declaration.declarators = index;
    /* The name of a constructor or of a conversion has been taken for a type. */
    declaration.declarator = is_one_of(host, index - 1, "operator")
                                 ? (Declarator){.name = index, .next = index}
                                 : read_declarator(host, index);
    declaration.specifiers.end = declaration.declarator.name;
    if (!has_specifier(splitter, &declaration, "__shared__ __constant__ __managed__"))
        declaration.parameters = find_parameters(host, &declaration);
    if (declaration.parameters)
        declaration.body = find_body(host, skip_group(host, declaration.parameters) - 1);
    return declaration;
}

/* Returns the first token that may start another marked declaration. */
static size_t rewrite_declaration(Splitter *splitter, size_t marker)
{
    const MarkedDeclaration declaration = outline_declaration(splitter, marker);
    if (declaration.body)
        note_functor(splitter, declaration.body);
    if (declaration.body && has_specifier(splitter, &declaration, "__global__")) {
        LIST_PUSH(splitter->context, &splitter->kernels, declaration);
        drop_tokens(&splitter->host,
                    (Stretch){declaration.body, skip_group(&splitter->host, declaration.body)});
    } else if (declaration.body && !has_specifier(splitter, &declaration, "__host__")) {
        rewrite_device_function(splitter, &declaration);
    } else if (!declaration.parameters && declaration.declarator.has_name) {
        rewrite_variables(splitter, &declaration);
    }
    return declaration.specifiers.end;
}

static OpenBrace classify_brace(const HostText *host, size_t brace)
{
    size_t end = brace;
    while (is_one_of(host, end - 1, ")") &&
           is_one_of(host, host->edits[end - 1].partner - 1, "__attribute__"))
        end = host->edits[end - 1].partner - 1;
    size_t first = end;
    while ((is_name(host, first - 1) || is_one_of(host, first - 1, "::")) &&
           !is_one_of(host, first - 1, "namespace"))
        first--;
    if (is_one_of(host, first - 1, "namespace"))
        return (OpenBrace){
            .brace = brace, .is_namespace = true, .is_unnamed = first == end, .name = {first, end}};
    return (OpenBrace){.brace = brace, .is_namespace = token_at(host, brace - 1)->kind == TOKEN_STRING};
}

static void rewrite_tokens(Splitter *splitter)
{
    HostText *host = &splitter->host;
    for (size_t index = 0, outlined = 0; index < host->end; index++) {
        const bool is_lambda = starts_extended_lambda(host->tokens.items, index);
        splitter->lambda_index += is_lambda;
        if (is_one_of(host, index, "{"))
            LIST_PUSH(splitter->context, &splitter->braces, classify_brace(host, index));
        else if (is_one_of(host, index, "}") && splitter->braces.count)
            splitter->braces.count--;
        if (host->edits[index].is_dropped)
            continue;
        if (is_one_of(host, index, "<<") && is_one_of(host, index + 1, "<") &&
            !is_one_of(host, index - 1, "operator"))
            rewrite_launch(splitter, index);
        if (index > splitter->functor.first && index < splitter->functor.end)
            rewrite_variable_use(splitter, index);
        if (!is_one_of(host, index, SPACE_MARKERS))
            continue;
        if (is_lambda) {
            rewrite_lambda(splitter, index);
            outlined = index + 2;
        } else if (index >= outlined) {
            outlined = rewrite_declaration(splitter, index);
        }
        drop_tokens(host, (Stretch){index, index + 1});
    }
}

static void survey(Splitter *splitter)
{
    const HostText *host = &splitter->host;
    for (size_t index = 0; index < host->end; index++) {
        splitter->lambda_count += starts_extended_lambda(host->tokens.items, index);
        splitter->uses_thrust |= is_one_of(host, index, "thrust") && is_one_of(host, index - 1, "namespace");
    }
    /* FNV-1a. It tells this file's kernels from those of the other files of a program. */
    splitter->id = UINT64_C(0xcbf29ce484222325);
    for (size_t index = 0; index < host->text->length; index++)
        splitter->id = (splitter->id ^ (unsigned char)host->text->bytes[index]) * UINT64_C(0x100000001b3);
}

static bool embed_unit(Splitter *splitter)
{
    Context *context = splitter->context;
    const CudaSource *source = splitter->source;
    kcc_program *program;
    const kcc_status status =
        kcc_pack_unit(source->path, text_string(&splitter->appendix), source->device_options, &program);
    if (!report_device_half(context, status, program))
        return false;
    const kcc_unit unit = kcc_program_unit(program);
    Text bytes = {0}, literal = {0};
    text_format(context, &bytes, UNIT_MAGIC " %d %016" PRIx64 " %c %zu:", UNIT_VERSION, splitter->id,
                source->is_relocatable ? 'r' : 'w', unit.size);
    text_append_bytes(context, &bytes, unit.archive, unit.size);
    text_append_quoted(context, &literal, bytes.bytes, bytes.length);
    /* What only dropped bodies use would look unused to the host compiler. */
    insert_before(&splitter->host, 0,
                  "\n#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
                  "#pragma GCC diagnostic ignored \"-Wunused-const-variable\"\n"
                  "__extension__ static const char __kcc_unit[] = %s;\n",
                  literal.bytes);
    insert_before(
        &splitter->host, splitter->host.end,
        "\n# 1 \"<kcc-nvcc>\" 3\n"
        "__attribute__((constructor(101))) static void __kcc_open() { __kcc_register_unit(__kcc_unit); }\n"
        "__attribute__((destructor(101))) static void __kcc_close() { __kcc_unregister_unit(__kcc_unit); "
        "}\n");
    if (splitter->source->is_relocatable)
        insert_before(&splitter->host, splitter->host.end,
                      "extern \"C\" { __attribute__((weak, visibility(\"hidden\"))) char " UNIT_SYMBOL_PREFIX
                      "%016" PRIx64 "; }\n",
                      splitter->id);
    return true;
}

bool split_source(Context *context, const CudaSource *source, Text *host_text)
{
    Splitter splitter = {.context = context,
                         .source = source,
                         .host = host_text_read(context, source->path, &source->preprocessed)};
    survey(&splitter);
    rewrite_tokens(&splitter);
    write_stubs(&splitter);
    write_stand_ins(&splitter);
    if (diagnostics_error_count(context) || !embed_unit(&splitter))
        return false;
    host_text_write(&splitter.host, host_text);
    return true;
}
