/* What the parts of the translation from IR to a thread program share. translate.c explains the method. */
#ifndef KCC_CODEGEN_CPU_SSA_TRANSLATOR_H
#define KCC_CODEGEN_CPU_SSA_TRANSLATOR_H

#include "codegen/cpu/ssa/program.h"

/* One scalar that is kept out of memory: part of a variable, or the flag of a jump. */
typedef struct {
    const Type *type;
    uint64_t offset; /* in its variable */
    SsaNode *value;  /* at the point of translation; NULL while undefined */
    uint32_t stamp;
} Slot;
typedef LIST_OF(Slot *) SlotList;

typedef struct {
    Slot *slot;
    SsaNode *before, *after;
} Change;
typedef LIST_OF(Change) ChangeList;

/* An IF under construction. */
typedef struct {
    SsaNode *condition, *node; /* no node if the condition is constant */
    SsaNodeList *outer;
    size_t first_change;
    ChangeList taken; /* by `body`, once `otherwise` has begun */
    bool is_in_otherwise;
} Branch;

/* A LOOP under construction. */
typedef struct {
    SsaNode *node;
    SsaNodeList *outer;
    size_t first_change;
    SlotList slots; /* carried; in step with the node's `carried` and the first of its `results` */
    SlotList flags; /* false on every trip, but perhaps not on leaving; in step with the other `results` */
} Loop;

typedef enum { SCOPE_FUNCTION, SCOPE_LOOP, SCOPE_TRIP, SCOPE_SWITCH } JumpScopeKind;

/* Something that a jump can leave. */
typedef struct JumpScope {
    JumpScopeKind kind;
    Slot *has_left;
    Loop *loop;       /* where threads may LEAVE as soon as they have jumped */
    Variable *result; /* of a function */
    struct JumpScope *outer;
} JumpScope;

/* What a loop or a function holds. */
typedef struct {
    VariableList changed; /* private variables that it assigns or takes the address of */
    Map indices;          /* variables that take part in indexing private memory */
    uint64_t weight;
    bool has_barrier, has_warp, has_return, has_break, has_continue, stores_through_pointer;
} LoopSurvey;

typedef struct {
    Module *module;
    ThreadProgram *program;
    Map *in_memory;   /* private variables that an earlier attempt could not keep in slots */
    Map *temporaries; /* Expression, Statement or Function -> Variable, the same in every attempt */
    bool keeps_all_in_memory;
    /* Private variables are on the thread's own stack, as ../debug/ has them, and not in interleaved frames.
     */
    bool has_plain_stack;
    Map slots;  /* Variable -> SlotList */
    Map tables; /* Variable -> its bytes */
    Map surveys;
    Map is_addressed;
    VariableList addressed;
    ChangeList changes; /* for open branches and loops to undo */
    uint32_t stamp;
    JumpScope *scope;
    unsigned open_guards;
    uint64_t copies; /* of the current statement, by unrolling */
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
Slot *slot_create(Translator *translator, const Type *type, SsaNode *value);
SsaNode *slot_read(Translator *translator, const Slot *slot);
void slot_write(Translator *translator, Slot *slot, SsaNode *value);
/* Each returns whether the arm that it begins can run; one that cannot must be left empty. */
bool branch_open(Translator *translator, Branch *branch, SsaNode *condition);
bool branch_otherwise(Translator *translator, Branch *branch);
void branch_close(Translator *translator, Branch *branch);
/* The caller has filled in `slots` and `flags`. */
void loop_open(Translator *translator, Loop *loop);
void loop_leave_if(Translator *translator, Loop *loop, SsaNode *condition);
void loop_close(Translator *translator, Loop *loop);

/* places.c */
const SlotList *variable_slots(Translator *translator, const Variable *variable);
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
/* For any type. The expression must not read the target. */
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

/* survey.c */
const LoopSurvey *survey_loop(Translator *translator, const Statement *loop);
/* Whether to unroll the loop from here, and then how many trips it should make. */
bool plan_unrolling(Translator *translator, const Statement *loop, unsigned *trips);

#endif
