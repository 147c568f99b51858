/* Queries to Z3.
 *
 * A query includes only the facts that share an unknown with it. Unknown functions become one variable
 * for each application, tied by Ackermann's constraints. The query is first encoded in linear integer
 * arithmetic, which decides most index sums at once, and then, if need be, in bit vectors.
 */
#include "checker/prover/solver.h"

#include "checker/prover/encoding.h"
#include "checker/prover/prover.h"

#include <math.h>
#include <time.h>

#define LEAST_SECONDS 0.02

enum { MOST_TIED_APPLICATIONS = 48, MOST_SEARCHED_TERMS = 2000, MOST_STARVATION = 8 };
enum { SMALL_QUERY = 100, SIMPLE_TERM = 24 }; /* Both are numbers of terms. */

typedef struct {
    /* A limit on Z3's own count of steps, which unlike time is the same on every run; 0 for no limit. */
    unsigned resources;
    double share; /* The fraction of the remaining time that the query may take. */
} SolverBudget;

/* Each row has the budget for the bit-vector encoding and then that for the integer encoding. */
static const SolverBudget budgets[][2] = {
    [EFFORT_QUICK] = {{400000, 0.1}, {40000, 0.02}},
    [EFFORT_FULL] = {{0, 0.6}, {200000, 0.2}},
};

struct Solver {
    Context *context;
    TermTable *terms;
    const TermList *facts;
    double deadline;
    Z3Library z3;
    Z3_context session;
    Map impossible; /* The formulas that are known to be unsatisfiable. */
    Map example;    /* term -> int64_t */

    /* The current query: the conditions that must hold, and all the terms in them, operands first. */
    TermList conjuncts, parts;
    bool is_coarse; /* The query treats each large uniform term as an unknown within its range. */
    Encoder encoder;
};

Solver *solver_open(TermTable *terms, const TermList *facts, double deadline)
{
    Solver *solver = NEW(terms->context, Solver);
    *solver = (Solver){.context = terms->context, .terms = terms, .facts = facts, .deadline = deadline};
    return solver;
}

bool solver_is_late(const Solver *solver)
{
    return prover_clock() >= solver->deadline;
}

static void end_session(void *resource)
{
    const Solver *solver = resource;
    solver->z3.del_context(solver->session);
}

static void start_session(Solver *solver)
{
    const char *failure = z3_load(&solver->z3);
    if (failure)
        diagnose_fatal(solver->context, DIAGNOSTIC_UNSUPPORTED, NO_SPAN, "%s", failure);
    Z3_config configuration = solver->z3.mk_config();
    solver->session = solver->z3.mk_context(configuration);
    solver->z3.del_config(configuration);
    if (!solver->session)
        context_out_of_memory(solver->context);
    solver->z3.set_error_handler(solver->session, NULL);
    context_defer(solver->context, end_session, solver);
    solver->encoder = (Encoder){.terms = solver->terms, .z3 = &solver->z3, .session = solver->session};
}

/* ---- Building a query ---- */

static bool is_cut_off(const Solver *solver, const Term *term)
{
    return term->kind == TERM_OPAQUE ||
           (solver->is_coarse && !term->is_varying && term->width > 1 && term->size > SIMPLE_TERM);
}

static void add_part(Solver *solver, Term *term)
{
    if (term->stamp == solver->terms->stamp)
        return;
    for (size_t i = 0; i < COUNT_OF(term->operands) && term->operands[i] && !is_cut_off(solver, term); i++)
        add_part(solver, term->operands[i]);
    term->stamp = solver->terms->stamp;
    LIST_PUSH(solver->context, &solver->parts, term);
}

static void add_conjunct(Solver *solver, Term *term)
{
    add_part(solver, term);
    LIST_PUSH(solver->context, &solver->conjuncts, term);
}

static bool shares_an_unknown(const Solver *solver, const Term *term, unsigned *budget)
{
    if (term->stamp == solver->terms->stamp)
        return !term_is_constant(term);
    if (term->kind == TERM_APPLY || !*budget)
        return true;
    --*budget;
    for (size_t i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        if (shares_an_unknown(solver, term->operands[i], budget))
            return true;
    return false;
}

static void add_relevant_facts(Solver *solver)
{
    size_t count = solver->facts->count;
    bool *is_added = NEW_ARRAY(solver->context, bool, 2 * count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < 2 * count; i++) {
            Term *fact = i < count ? solver->facts->items[i]
                                   : term_mirror(solver->terms, solver->facts->items[i - count]);
            unsigned budget = MOST_SEARCHED_TERMS;
            if (is_added[i] || !shares_an_unknown(solver, fact, &budget))
                continue;
            add_conjunct(solver, fact);
            is_added[i] = has_grown = true;
        }
    }
}

static void tie_applications(Solver *solver)
{
    TermTable *terms = solver->terms;
    Term *applications[MOST_TIED_APPLICATIONS];
    size_t count = 0;
    for (size_t i = 0; i < solver->parts.count && count < COUNT_OF(applications); i++)
        if (solver->parts.items[i]->kind == TERM_APPLY)
            applications[count++] = solver->parts.items[i];
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++) {
            Term *first = applications[j], *second = applications[i];
            if (first->function != second->function)
                continue;
            Term *same_operands =
                term_and(terms, term_binary(terms, TERM_EQUAL, first->operands[0], second->operands[0]),
                         term_binary(terms, TERM_EQUAL, first->operands[1], second->operands[1]));
            add_conjunct(solver, term_or(terms, term_not(terms, same_operands),
                                         term_binary(terms, TERM_EQUAL, first, second)));
        }
}

/* Returns NULL unless the term is propositional: a constant, an unknown or a connective of width 1. */
static Z3_ast encode_logic(const Encoder *encoder, const Term *term)
{
    if (term->width != 1)
        return NULL;
    if (term_is_constant(term))
        return (term->bits ? encoder->z3->mk_true : encoder->z3->mk_false)(encoder->session);
    if (term_is_unknown(term))
        return Z3(mk_const, Z3(mk_int_symbol, (int)term->serial),
                  encoder->z3->mk_bool_sort(encoder->session));
    if (!term->operands[1] || term->operands[0]->width != 1)
        return NULL;
    const Z3_ast both[] = {term->operands[0]->scratch, term->operands[1]->scratch};
    switch (term->kind) {
    case TERM_AND:
        return Z3(mk_and, 2, both);
    case TERM_OR:
        return Z3(mk_or, 2, both);
    case TERM_XOR:
        return term_negated(term) ? Z3(mk_not, both[0]) : Z3(mk_xor, both[0], both[1]);
    default:
        return NULL;
    }
}

static void encode_query(Solver *solver, Z3_ast (*encode)(Encoder *, const Term *))
{
    Encoder *encoder = &solver->encoder;
    encoder->assertions.count = encoder->products.count = 0;
    encoder->is_approximate = false;
    for (size_t i = 0; i < solver->parts.count; i++) {
        Term *term = solver->parts.items[i];
        Term encoded = *term;
        if (is_cut_off(solver, term))
            encoded.kind = TERM_OPAQUE;
        term->scratch = encode_logic(encoder, &encoded);
        if (!term->scratch)
            term->scratch = encode(encoder, &encoded);
    }
    for (size_t i = 0; i < solver->conjuncts.count; i++)
        encoder_assert(encoder, solver->conjuncts.items[i]->scratch);
}

/* ---- Asking ---- */

static void read_model(const Solver *solver, Z3_solver engine, int64_t *values)
{
    const Encoder *encoder = &solver->encoder;
    Z3_model model = Z3(solver_get_model, engine);
    if (!model)
        return;
    Z3(model_inc_ref, model);
    for (size_t i = 0; i < solver->parts.count; i++) {
        const Term *term = solver->parts.items[i];
        Z3_ast value;
        uint64_t bits;
        if (!term_is_unknown(term) || !Z3(model_eval, model, term->scratch, true, &value))
            continue;
        if (term->width == 1)
            values[i] = Z3(get_bool_value, value) == Z3_L_TRUE;
        else if (Z3(get_numeral_uint64, value, &bits))
            values[i] = bits_normalize(bits, term->width);
        else
            Z3(get_numeral_int64, value, &values[i]);
    }
    for (size_t i = 0; i < encoder->products.count; i++) {
        Product *product = &encoder->products.items[i];
        Z3_ast value;
        if (Z3(model_eval, model, product->factors[product->narrower], true, &value))
            Z3(get_numeral_int64, value, &product->example);
    }
    Z3(model_dec_ref, model);
}

/* Nothing here allocates from the context, so no failure can unwind the stack while references into Z3 are
 * held. */
static Z3_lbool run_engine(const Solver *solver, bool in_integers, unsigned resources, double seconds,
                           int64_t *values)
{
    const Encoder *encoder = &solver->encoder;
    Z3_solver engine = in_integers ? solver->z3.mk_simple_solver(solver->session)
                                   : Z3(mk_solver_for_logic, Z3(mk_string_symbol, "QF_BV"));
    Z3(solver_inc_ref, engine);
    Z3_params limits = solver->z3.mk_params(solver->session);
    Z3(params_inc_ref, limits);
    Z3(params_set_uint, limits, Z3(mk_string_symbol, "timeout"),
       seconds * 1000 < INT32_MAX ? (unsigned)(seconds * 1000) : INT32_MAX);
    Z3(params_set_uint, limits, Z3(mk_string_symbol, "rlimit"), resources);
    Z3(solver_set_params, engine, limits);
    Z3(params_dec_ref, limits);
    for (size_t i = 0; i < encoder->assertions.count; i++)
        Z3(solver_assert, engine, encoder->assertions.items[i]);
    Z3_lbool result = Z3(solver_check, engine);
    if (solver->z3.get_error_code(solver->session) != Z3_OK)
        result = Z3_L_UNDEF;
    if (result == Z3_L_TRUE)
        read_model(solver, engine, values);
    Z3(solver_dec_ref, engine);
    return result;
}

static double wall_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Z3's timeout is in wall-clock time. If other processes took most of that time, the query is repeated with a
 * longer one. */
static Z3_lbool run_for_processor_time(const Solver *solver, bool in_integers, SolverBudget budget,
                                       int64_t *values)
{
    double owed = fmax((solver->deadline - prover_clock()) * budget.share, LEAST_SECONDS);
    for (double seconds = owed;;) {
        double start = prover_clock(), end = wall_clock() + seconds - LEAST_SECONDS / 4;
        Z3_lbool result = run_engine(solver, in_integers, budget.resources, seconds, values);
        double used = prover_clock() - start;
        if (result != Z3_L_UNDEF || wall_clock() < end || used > owed / 2 || solver_is_late(solver))
            return result;
        seconds *= fmin(owed / used, MOST_STARVATION);
    }
}

static void remember(Solver *solver, const Term *term, int64_t value)
{
    int64_t *kept = NEW(solver->context, int64_t);
    *kept = value;
    map_put(solver->context, &solver->example, term, kept);
}

/* Z3's model counts only if it really satisfies the query, which an approximate encoding does not
 * guarantee. */
static bool accept_model(Solver *solver, const int64_t *values)
{
    solver->example = (Map){0};
    for (size_t i = 0; i < solver->parts.count; i++)
        if (term_is_unknown(solver->parts.items[i]))
            remember(solver, solver->parts.items[i], values[i]);
    for (size_t i = 0; i < solver->conjuncts.count; i++)
        if (!solver_value(solver, solver->conjuncts.items[i]))
            return false;
    return true;
}

/* Bit operations without products are what bit vectors are good at. */
static bool suits_only_bits(const Encoder *integers)
{
    return integers->is_approximate && !integers->products.count;
}

static SolverAnswer ask(Solver *solver, bool in_integers, SolverEffort effort)
{
    encode_query(solver, in_integers ? encode_integer : encode_bits);
    if (in_integers && suits_only_bits(&solver->encoder))
        return ANSWER_UNKNOWN;
    int64_t *values = NEW_ARRAY(solver->context, int64_t, solver->parts.count);
    Z3_lbool result = run_for_processor_time(solver, in_integers, budgets[effort][in_integers], values);
    if (result != Z3_L_TRUE || solver->is_coarse)
        return result == Z3_L_FALSE ? ANSWER_IMPOSSIBLE : ANSWER_UNKNOWN;
    if (accept_model(solver, values))
        return ANSWER_POSSIBLE;
    if (!solver->encoder.products.count)
        return ANSWER_UNKNOWN;
    /* A real model often lies near a spurious one. Finding none there proves nothing. */
    pin_products(&solver->encoder);
    result = run_for_processor_time(solver, in_integers, budgets[EFFORT_QUICK][in_integers], values);
    return result == Z3_L_TRUE && accept_model(solver, values) ? ANSWER_POSSIBLE : ANSWER_UNKNOWN;
}

static void build_query(Solver *solver, Term *formula, bool is_coarse)
{
    solver->terms->stamp++;
    solver->is_coarse = is_coarse;
    solver->conjuncts.count = solver->parts.count = 0;
    add_conjunct(solver, formula);
    add_relevant_facts(solver);
    tie_applications(solver);
}

static SolverAnswer decide(Solver *solver, Term *formula, SolverEffort effort)
{
    build_query(solver, formula, false);
    size_t full_size = solver->parts.count;
    if (full_size > SMALL_QUERY) {
        build_query(solver, formula, true);
        if (solver->parts.count < full_size * 3 / 4 && ask(solver, true, EFFORT_QUICK) == ANSWER_IMPOSSIBLE)
            return ANSWER_IMPOSSIBLE;
        build_query(solver, formula, false);
    }
    /* Either encoding may be slow where the other is fast, so both are first tried with a small budget. */
    SolverAnswer answer = ANSWER_UNKNOWN;
    for (SolverEffort spent = EFFORT_QUICK; spent <= effort && answer == ANSWER_UNKNOWN; spent++) {
        answer = ask(solver, true, spent);
        if (suits_only_bits(&solver->encoder))
            spent = effort;
        if (answer == ANSWER_UNKNOWN)
            answer = ask(solver, false, spent);
    }
    return answer;
}

SolverAnswer solver_check(Solver *solver, Term *formula, SolverEffort effort)
{
    if (formula == solver->terms->no || map_get(&solver->impossible, formula))
        return ANSWER_IMPOSSIBLE;
    if (solver_is_late(solver))
        return ANSWER_UNKNOWN;
    if (!solver->session)
        start_session(solver);
    SolverAnswer answer = decide(solver, formula, effort);
    if (answer == ANSWER_IMPOSSIBLE)
        map_add(solver->context, &solver->impossible, formula);
    return answer;
}

bool solver_has_chosen(const Solver *solver, const Term *unknown)
{
    return map_get(&solver->example, unknown) != NULL;
}

int64_t solver_value(Solver *solver, const Term *term)
{
    const int64_t *known = map_get(&solver->example, term);
    if (known)
        return *known;
    if (term_is_constant(term) || term_is_unknown(term))
        return term->range.low > 0 ? term->range.low : term->range.high < 0 ? term->range.high : 0;
    int64_t operands[COUNT_OF(term->operands)] = {0};
    for (size_t i = 0; i < COUNT_OF(operands) && term->operands[i]; i++)
        operands[i] = solver_value(solver, term->operands[i]);
    int64_t value = term_compute(term, operands[0], operands[1], operands[2]);
    remember(solver, term, value);
    return value;
}
