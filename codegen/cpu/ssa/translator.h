/* What the parts of the translation from IR to a thread program share. translate.c explains the method. */
#ifndef KCC_CODEGEN_CPU_SSA_TRANSLATOR_H
#define KCC_CODEGEN_CPU_SSA_TRANSLATOR_H

#include "codegen/cpu/ssa/program.h"

/* One scalar that is kept out of memory: part of a variable, or the flag of a jump. */
typedef struct {
    const Type *type;
    uint64_t offset; /* its offset in its variable */
    SsaNode *value;  /* what it holds at the point of translation; NULL while undefined */
    uint32_t stamp;
} ScalarSlot;
typedef LIST_OF(ScalarSlot *) ScalarSlotList;

typedef struct {
    ScalarSlot *slot;
    SsaNode *before, *after;
} SlotWrite;
typedef LIST_OF(SlotWrite) SlotWriteList;

/* An IF under construction. */
typedef struct {
    SsaNode *condition, *node; /* no node if the condition is constant */
    SsaNodeList *outer;
    size_t first_change;
    SlotWriteList taken; /* the writes of `body`, kept once `otherwise` has begun */
    bool is_in_otherwise;
} OpenBranch;

/* A LOOP under construction. */
typedef struct {
    SsaNode *node;
    SsaNodeList *outer;
    size_t first_change;
    ScalarSlotList slots; /* those that it carries, in the order of its `carried` and first `results` */
    ScalarSlotList flags; /* jump flags, which can be true only on leaving; they give the other `results` */
} OpenLoop;

typedef enum { SCOPE_FUNCTION, SCOPE_LOOP, SCOPE_TRIP, SCOPE_SWITCH } JumpScopeKind;

/* Something that a jump can leave. */
typedef struct JumpScope {
    JumpScopeKind kind;
    ScalarSlot *has_left;
    OpenLoop *loop;   /* if not NULL, threads may LEAVE this loop as soon as they have jumped */
    Variable *result; /* in a function's scope, the variable that `return` assigns */
    struct JumpScope *outer;
} JumpScope;

/* What the body of a loop or a function does, as far as it is known before translation. */
typedef struct {
    VariableList changed; /* private variables that it assigns or takes the address of */
    Map indices;          /* variables that take part in indexing private memory */
    uint64_t weight;      /* an estimate of its size, in IR nodes */
    bool has_barrier, has_warp, has_return, has_break, has_continue, stores_through_pointer;
} LoopSummary;

typedef struct {
    Module *module;
    ThreadProgram *program;
    Map *in_memory;   /* private variables that an earlier attempt could not keep in slots */
    Map *temporaries; /* Expression, Statement or Function -> Variable, the same in every attempt */
    bool keeps_all_in_memory;
    /* Private variables are on the thread's own stack, as ../debug/ has them, and not in interleaved frames.
     */
    bool has_plain_stack;
    Map slots;     /* Variable -> ScalarSlotList */
    Map tables;    /* Variable -> its bytes */
    Map summaries; /* loop, Block or Function -> LoopSummary */
    Map is_addressed;
    VariableList addressed;
    SlotWriteList changes; /* a log of writes, which open branches and loops undo */
    uint32_t stamp;
    JumpScope *scope;
    unsigned open_guards;
    uint64_t copies; /* how many copies of the current statement unrolling makes */
} Translator;

typedef struct {
    SsaNode *address;
    AddressSpace space;
    bool is_volatile;
    uint32_t packing; /* as place_packing() gives it */
} Place;

/* The value of a scalar, pointer or vector expression. */
typedef struct {
    unsigned count;
    SsaNode *items[MAXIMUM_LANES];
} Components;

static inline const Type *scalar_type_of(const Type *type)
{
    return type->kind == TYPE_POINTER ? type_scalar(TYPE_ULONG) : type_lane(type);
}

/* slots.c */
ScalarSlot *slot_create(Translator *translator, const Type *type, SsaNode *value);
SsaNode *slot_read(Translator *translator, const ScalarSlot *slot);
void slot_write(Translator *translator, ScalarSlot *slot, SsaNode *value);
/* Each returns whether the arm that it begins can run; one that cannot must be left empty. */
bool branch_open(Translator *translator, OpenBranch *branch, SsaNode *condition);
bool branch_otherwise(Translator *translator, OpenBranch *branch);
void branch_close(Translator *translator, OpenBranch *branch);
/* The caller has filled in `slots` and `flags`. */
void loop_open(Translator *translator, OpenLoop *loop);
void loop_leave_if(Translator *translator, OpenLoop *loop, SsaNode *condition);
void loop_close(Translator *translator, OpenLoop *loop);

/* places.c */
const ScalarSlotList *variable_slots(Translator *translator, const Variable *variable);
Variable *temporary_for(Translator *translator, const void *key, const Type *type);
void forget_variable(Translator *translator, const Variable *variable);
Place variable_place(Translator *translator, const Variable *variable);
Place displaced_place(Translator *translator, Place place, uint64_t bytes);
SsaNode *element_address(Translator *translator, SsaNode *address, AddressSpace space, SsaNode *index,
                         uint64_t size);
Place translate_place(Translator *translator, const Expression *expression);
Components load_place(Translator *translator, Place place, const Type *scalar, unsigned count);
void store_place(Translator *translator, Place place, const Components *value);

/* aggregates.c */
void copy_place(Translator *translator, Place target, Place source, const Type *type);
/* Stores a value of any type. The expression must not read the target. */
void initialize_place(Translator *translator, Place target, const Expression *expression);

/* expressions.c */
Components translate_expression(Translator *translator, const Expression *expression);
SsaNode *translate_scalar(Translator *translator, const Expression *expression);
/* The same bits as `count` scalars of another type, padded with zeros. */
Components reinterpret(ThreadProgram *program, const Components *value, const Type *scalar, unsigned count);

/* statements.c */
void translate_statement(Translator *translator, const Statement *statement);
void translate_body(Translator *translator, const Function *function, Variable *result);
/* Returns where the result is, if there is one. */
Place translate_call(Translator *translator, const Expression *call);

/* loop_summary.c */
const LoopSummary *summarize_loop(Translator *translator, const Statement *loop);
/* Whether to unroll the loop from here, and then how many trips it should make. */
bool plan_unrolling(Translator *translator, const Statement *loop, unsigned *trips);

#endif
