/* Lays the dynamic arrays out after the static ones, works out the occupancy, and prints both as text or as
 * JSON. */
#include "passes/occupancy/report_output.h"

#include "ir/query.h"
#include "passes/occupancy/occupancy.h"

#include <inttypes.h>

enum { BAR_WIDTH = 32, KIB = 1024 };

static const struct {
    const char *key, *label;
} resources[RESOURCE_COUNT] = {
    [RESOURCE_SHARED] = {"shared", "shared memory"},
    [RESOURCE_REGISTERS] = {"registers", "registers"},
    [RESOURCE_THREADS] = {"threads", "threads"},
    [RESOURCE_BLOCKS] = {"blocks", "block slots"},
};

typedef struct {
    const Variable *variable;
    uint64_t padding, offset, bytes; /* The padding comes before the array. */
    uint32_t count;                  /* The element count, for a dynamic array. */
} PlacedArray;

typedef struct {
    LIST_OF(PlacedArray) regions;
    uint64_t bytes, padding;
} SharedLayout;

static SharedLayout lay_out(Context *context, const Report *report)
{
    const Footprint *footprint = &report->kernel->footprint;
    SharedLayout layout = {0};
    for (size_t index = 0; index < footprint->slots.count; index++) {
        const SharedSlot *slot = &footprint->slots.items[index];
        PlacedArray region = {slot->variable, 0, slot->offset, slot->variable->type->size, 0};
        if (variable_is_dynamic(slot->variable)) {
            region.count = report->shared_counts[index];
            region.offset = align_up(layout.bytes, slot->align);
            region.bytes =
                region.count == UNKNOWN_COUNT ? 0 : region.count * slot->variable->type->element->size;
        }
        region.padding = region.offset - layout.bytes;
        layout.padding += region.padding;
        layout.bytes = region.offset + region.bytes;
        LIST_PUSH(context, &layout.regions, region);
    }
    return layout;
}

static Demand demand_of(const Report *report, const SharedLayout *layout)
{
    return (Demand){report->block[0] * report->block[1] * report->block[2], report->registers, layout->bytes};
}

static bool needs_opt_in(const Architecture *architecture, const SharedLayout *layout)
{
    return layout->bytes > architecture_static_limit(architecture) &&
           layout->bytes <= architecture->shared_per_block;
}

/* ---- Text ---- */

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Draws one row of the chart, marking the columns that these bytes occupy, and at least one. */
static void print_row(Context *context, uint64_t offset, uint64_t bytes, uint64_t total, char mark,
                      Text *output)
{
    size_t first = 0, end = 0;
    if (bytes > 0) {
        first = (size_t)((offset * BAR_WIDTH + total / 2) / total);
        end = (size_t)(((offset + bytes) * BAR_WIDTH + total / 2) / total);
        first -= first == BAR_WIDTH;
        end += end == first;
    }
    text_append(context, output, "  |");
    text_repeat(context, output, ' ', first);
    text_repeat(context, output, mark, end - first);
    text_repeat(context, output, ' ', BAR_WIDTH - end);
    text_format(context, output, "| %8" PRIu64 " %8" PRIu64 "  ", offset, bytes);
}

static void print_declaration(Context *context, const PlacedArray *region, Text *output)
{
    const Variable *variable = region->variable;
    text_format(context, output, "%s %s", type_spelling(context, type_innermost(variable->type)),
                variable_public_name(context, variable));
    for (const Type *type = variable->type; type->kind == TYPE_ARRAY; type = type->element) {
        if (!type->count && region->count == UNKNOWN_COUNT)
            text_append(context, output, "[?]");
        else
            text_format(context, output, "[%" PRIu64 "]", type->count ? type->count : region->count);
    }
    text_format(context, output, "%s%s%s\n", variable_is_dynamic(variable) ? ", dynamic" : "",
                variable->is_zeroed ? ", zeroed" : "", variable->is_temporary ? ", added by kcc" : "");
}

static void print_layout(Context *context, const Report *report, const SharedLayout *layout, Text *output)
{
    text_format(context, output, "kernel %s: ", report->kernel->name);
    if (layout->regions.count == 0) {
        text_append(context, output, "no shared memory\n");
        return;
    }
    uint64_t static_bytes = report->kernel->footprint.static_bytes;
    text_format(context, output, "%" PRIu64 " byte%s of shared memory", layout->bytes, plural(layout->bytes));
    if (layout->bytes > static_bytes)
        text_format(context, output, " (%" PRIu64 " static, %" PRIu64 " dynamic)", static_bytes,
                    layout->bytes - static_bytes);
    text_format(context, output, "\n  %*s %8s %8s\n", BAR_WIDTH + 2, "", "offset", "bytes");
    for (size_t index = 0; index < layout->regions.count; index++) {
        const PlacedArray *region = &layout->regions.items[index];
        if (region->padding) {
            print_row(context, region->offset - region->padding, region->padding, layout->bytes, '.', output);
            text_append(context, output, "padding\n");
        }
        print_row(context, region->offset, region->bytes, layout->bytes, '#', output);
        print_declaration(context, region, output);
    }
}

static const char *unit_name(const Architecture *architecture)
{
    if (architecture->vendor == VENDOR_NVIDIA)
        return "multiprocessor";
    return architecture->warp_size == WARP_SIZE ? "work-group processor" : "compute unit";
}

static const char *describe_demand(Context *context, Resource resource, Demand demand,
                                   const Occupancy *occupancy, const Architecture *architecture)
{
    if (resource == RESOURCE_SHARED && demand.shared_bytes > architecture->shared_per_block)
        return context_format(context, "a block may have at most %u bytes", architecture->shared_per_block);
    if (resource == RESOURCE_SHARED) {
        const char *reserve = architecture->shared_reserved
                                  ? context_format(context, " (%u reserved)", architecture->shared_reserved)
                                  : "";
        return context_format(context, "%" PRIu64 " bytes a block%s, of %u", occupancy->allocated_bytes,
                              reserve, architecture->shared_per_unit);
    }
    if (resource == RESOURCE_REGISTERS)
        return demand.registers ? context_format(context, "%u a thread", demand.registers) : "not given";
    if (resource == RESOURCE_THREADS)
        return context_format(context, "%u a block, of %u", demand.threads,
                              architecture->warps_per_unit * architecture->warp_size);
    return "";
}

static void print_limits(Context *context, const Architecture *architecture, Demand demand,
                         const Occupancy *occupancy, Text *output)
{
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        uint32_t limit = occupancy->limits[resource];
        const char *detail = describe_demand(context, resource, demand, occupancy, architecture);
        text_format(context, output, "    %-14s %-9s", resources[resource].label,
                    limit == occupancy->blocks ? "limit to" : "allow");
        if (limit == NO_LIMIT)
            text_append(context, output, "any");
        else
            text_format(context, output, "%3u", limit);
        text_format(context, output, "%s%s\n", *detail ? "   " : "", detail);
    }
}

static void print_advice(Context *context, const Architecture *architecture, const SharedLayout *layout,
                         const Occupancy *occupancy, Text *output)
{
    if (architecture->carve_outs && occupancy->blocks > 0)
        text_format(context, output,
                    "    needs a shared-memory carve-out of %u KiB, of at most %u; the rest is L1 cache\n",
                    occupancy->carve_out_bytes / KIB, architecture->shared_per_unit / KIB);
    if (needs_opt_in(architecture, layout))
        text_format(context, output, "    above %u KiB a launch must opt in, as kcc's runtime does\n",
                    architecture_static_limit(architecture) / KIB);
    if (occupancy->bytes_to_shed)
        text_format(context, output, "    shed %" PRIu64 " byte%s to fit %u block%s\n",
                    occupancy->bytes_to_shed, plural(occupancy->bytes_to_shed), occupancy->blocks + 1,
                    plural(occupancy->blocks + 1));
    else if (occupancy->blocks > 0)
        text_format(context, output,
                    "    less shared memory would fit no more blocks, and %" PRIu64
                    " more byte%s would cost none\n",
                    occupancy->bytes_to_spare, plural(occupancy->bytes_to_spare));
}

static void print_occupancy(Context *context, const Report *report, const SharedLayout *layout, Text *output)
{
    const Architecture *architecture = report->architecture;
    if (!architecture_has_occupancy(architecture)) {
        bool fits = layout->bytes <= architecture->shared_per_block;
        text_format(context, output, "  on %s: %s the %u bytes that a threadgroup may have, by %" PRIu64 "\n",
                    architecture->name, fits ? "within" : "over", architecture->shared_per_block,
                    fits ? architecture->shared_per_block - layout->bytes
                         : layout->bytes - architecture->shared_per_block);
        text_append(context, output, "    Apple publishes no figures to work out occupancy from\n");
        return;
    }
    Demand demand = demand_of(report, layout);
    Occupancy occupancy = compute_occupancy(architecture, demand);
    text_format(context, output, "  on %s: %u block%s per %s, %u of %u %s, %.0f%% occupancy%s\n",
                architecture->name, occupancy.blocks, plural(occupancy.blocks), unit_name(architecture),
                occupancy.warps, architecture->warps_per_unit,
                architecture->vendor == VENDOR_AMD ? "waves" : "warps",
                100.0 * occupancy.warps / architecture->warps_per_unit,
                occupancy.blocks ? "" : ": it cannot be launched");
    print_limits(context, architecture, demand, &occupancy, output);
    print_advice(context, architecture, layout, &occupancy, output);
}

void report_print(Context *context, const Report *report, Text *output)
{
    SharedLayout layout = lay_out(context, report);
    print_layout(context, report, &layout, output);
    if (report->architecture)
        print_occupancy(context, report, &layout, output);
    for (size_t index = 0; index < report->assumptions.count; index++)
        text_format(context, output, "  assuming %s\n", report->assumptions.items[index]);
}

/* ---- JSON ---- */

static json_t *arrays_json(Context *context, const SharedLayout *layout)
{
    json_t *arrays = json_keep(context, json_array());
    for (size_t index = 0; index < layout->regions.count; index++) {
        const PlacedArray *region = &layout->regions.items[index];
        const char *name = variable_public_name(context, region->variable);
        const char *type = type_spelling(context, type_innermost(region->variable->type));
        json_array_append_new(
            arrays, json_pack("{so so sI so sI sb}", "name", json_from_text(context, name), "type",
                              json_from_text(context, type), "offset", (json_int_t)region->offset, "bytes",
                              json_number_if(region->count != UNKNOWN_COUNT, region->bytes), "padding",
                              (json_int_t)region->padding, "dynamic", variable_is_dynamic(region->variable)));
    }
    return arrays;
}

static json_t *occupancy_json(Context *context, const Report *report, const SharedLayout *layout)
{
    const Architecture *architecture = report->architecture;
    if (!architecture || !architecture_has_occupancy(architecture))
        return json_null();
    Occupancy occupancy = compute_occupancy(architecture, demand_of(report, layout));
    json_t *limits = json_keep(context, json_object()), *limited_by = json_keep(context, json_array());
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
        uint32_t limit = occupancy.limits[resource];
        json_object_set_new(limits, resources[resource].key, json_number_if(limit != NO_LIMIT, limit));
        if (limit == occupancy.blocks)
            json_array_append_new(limited_by, json_string(resources[resource].key));
    }
    return json_keep(
        context,
        json_pack("{si si sf sO sO sI so so so}", "blocks", (int)occupancy.blocks, "warps",
                  (int)occupancy.warps, "fraction", (double)occupancy.warps / architecture->warps_per_unit,
                  "limited_by", limited_by, "limits", limits, "allocated_bytes",
                  (json_int_t)occupancy.allocated_bytes, "carve_out_bytes",
                  json_number_if(architecture->carve_outs && occupancy.blocks, occupancy.carve_out_bytes),
                  "bytes_to_shed", json_number_if(occupancy.bytes_to_shed, occupancy.bytes_to_shed),
                  "bytes_to_spare", json_number_if(occupancy.blocks, occupancy.bytes_to_spare)));
}

json_t *report_json(Context *context, const Report *report)
{
    SharedLayout layout = lay_out(context, report);
    const Architecture *architecture = report->architecture;
    json_t *assumptions = json_keep(context, json_array());
    for (size_t index = 0; index < report->assumptions.count; index++)
        json_array_append_new(assumptions, json_from_text(context, report->assumptions.items[index]));
    json_t *shared = json_keep(
        context,
        json_pack("{sI sI sI so sO}", "bytes", (json_int_t)layout.bytes, "static_bytes",
                  (json_int_t)report->kernel->footprint.static_bytes, "padding", (json_int_t)layout.padding,
                  "limit", json_number_if(architecture, architecture ? architecture->shared_per_block : 0),
                  "arrays", arrays_json(context, &layout)));
    json_t *occupancy = occupancy_json(context, report, &layout);
    return json_pack("{so s[iii] so sO sO sO}", "name", json_from_text(context, report->kernel->name),
                     "block", (int)report->block[0], (int)report->block[1], (int)report->block[2],
                     "registers", json_number_if(report->registers, report->registers), "shared", shared,
                     "occupancy", occupancy, "assumptions", assumptions);
}
