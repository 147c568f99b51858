/* Vector clocks, with a slot for each stream.
 *
 * Work comes after the earlier work of its stream, the events that its stream has waited for, and all that
 * the host had waited for. The legacy default stream and the blocking streams also wait for each other.
 *
 * The host has one clock for all its threads, since they may synchronise with each other unseen. */
#include "hosts/cuda/runtime/checking/order.h"

#include "hosts/cuda/runtime/checking/findings.h"
#include "hosts/cuda/runtime/checking/history.h"

#include <stdlib.h>
#include <string.h>

struct Clock {
    size_t count;
    uint64_t ticks[];
};

typedef struct Timeline {
    Clock *clock;
    Moment latest;
    bool is_blocking;
    struct Timeline *next_removed;
} Timeline;

static Timeline legacy, *removed;
static Clock *host, *announced, *all_work, *blocking_work;
static size_t slot_count = 1;
static unsigned stream_count;

static void widen(Clock **clock, size_t count)
{
    const size_t known = *clock ? (*clock)->count : 0;
    if (known >= count)
        return;
    *clock = checker_require(realloc(*clock, sizeof(Clock) + count * sizeof(uint64_t)));
    memset((*clock)->ticks + known, 0, (count - known) * sizeof(uint64_t));
    (*clock)->count = count;
}

static void join(Clock **clock, const Clock *other)
{
    for (size_t slot = other ? other->count : 0; slot-- > 0;) {
        widen(clock, slot + 1);
        if (other->ticks[slot] > (*clock)->ticks[slot])
            (*clock)->ticks[slot] = other->ticks[slot];
    }
}

bool order_is_within(Moment moment, const Clock *clock)
{
    return moment.tick <= (clock && moment.slot < clock->count ? clock->ticks[moment.slot] : 0);
}

bool order_is_finished(Moment moment)
{
    return order_is_within(moment, host);
}

bool order_is_announced(Moment moment)
{
    return order_is_within(moment, announced);
}

/* Gives the stream's clock what its next operation will wait for. */
static void catch_up(Timeline *stream)
{
    join(&stream->clock, host);
    if (stream == &legacy)
        join(&stream->clock, blocking_work);
    else if (stream->is_blocking)
        join(&stream->clock, legacy.clock);
}

static void publish(const Timeline *stream)
{
    join(&all_work, stream->clock);
    if (stream->is_blocking)
        join(&blocking_work, stream->clock);
}

/* A removed stream's slot is used again once its work has finished, and its ticks go on counting. */
static Timeline *timeline_of(Stream *stream)
{
    if (stream == &legacy_stream || stream->timeline)
        return stream->timeline ? stream->timeline : &legacy;
    Timeline **link = &removed;
    while (*link && !order_is_finished((*link)->latest))
        link = &(*link)->next_removed;
    Timeline *timeline = *link;
    if (timeline) {
        *link = timeline->next_removed;
    } else {
        timeline = checker_require(calloc(1, sizeof *timeline));
        timeline->latest.slot = slot_count++;
    }
    timeline->is_blocking = !(stream->flags & cudaStreamNonBlocking);
    timeline->latest.stream = ++stream_count;
    return stream->timeline = timeline;
}

Moment order_enqueue(Stream *stream, Clock **before)
{
    Timeline *timeline = timeline_of(stream);
    catch_up(timeline);
    widen(&timeline->clock, timeline->latest.slot + 1);
    timeline->clock->ticks[timeline->latest.slot] = ++timeline->latest.tick;
    publish(timeline);
    free(*before);
    *before = NULL;
    join(before, timeline->clock);
    return timeline->latest;
}

/* ---- The calls of the runtime ----
 * A thread that faults reads only the host's clocks, so the others need just the context's lock. */

void checking_add_stream(Stream *stream)
{
    if (is_sanitizing())
        timeline_of(stream);
}

void checking_remove_stream(Stream *stream)
{
    Timeline *timeline = stream->timeline;
    if (!timeline)
        return;
    free(timeline->clock);
    *timeline = (Timeline){.latest = timeline->latest, .next_removed = removed};
    removed = timeline;
}

void checking_record_event(Stream *stream, Event *event)
{
    if (is_sanitizing())
        order_enqueue(stream, &event->clock);
}

/* The clock of an operation that touches nothing, and so needs no tick. */
static const Clock *pass_through(Stream *stream, const Clock *awaited)
{
    Timeline *timeline = timeline_of(stream);
    catch_up(timeline);
    join(&timeline->clock, awaited);
    publish(timeline);
    return timeline->clock;
}

void checking_stream_waits(Stream *stream, const Event *event)
{
    if (is_sanitizing())
        pass_through(stream, event->clock);
}

static void teach_host(Clock **knowledge, const Clock *clock)
{
    if (!clock)
        return;
    checker_lock();
    join(knowledge, clock);
    history_forget_finished();
    checker_unlock();
}

void checking_host_waits_for_event(const Event *event)
{
    teach_host(&host, event->clock);
}

void checking_host_waits_for_stream(Stream *stream)
{
    if (is_sanitizing())
        teach_host(&host, pass_through(stream, NULL));
}

void checking_host_waits_for_device(void)
{
    teach_host(&host, all_work);
}

void checking_call_host(Stream *stream)
{
    if (is_sanitizing())
        teach_host(&announced, pass_through(stream, NULL));
}
