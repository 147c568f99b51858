/* NVTX's marks and ranges. With no profiler attached they do nothing, and kcc has none that reads them. */
#ifndef KCC_NVTOOLSEXT_H
#define KCC_NVTOOLSEXT_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define __KCC_NVTX(result, value, name, ...) \
    static __inline result nvtx##name(__VA_ARGS__) { return value; }

__KCC_NVTX(void, , Initialize, const void *reserved)
__KCC_NVTX(void, , MarkA, const char *text)
__KCC_NVTX(void, , MarkW, const wchar_t *text)
__KCC_NVTX(void, , MarkEx, const nvtxEventAttributes_t *event)
__KCC_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, RangePushA, const char *text)
__KCC_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, RangePushW, const wchar_t *text)
__KCC_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, RangePushEx, const nvtxEventAttributes_t *event)
__KCC_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, RangePop, void)
__KCC_NVTX(nvtxRangeId_t, 0, RangeStartA, const char *text)
__KCC_NVTX(nvtxRangeId_t, 0, RangeStartW, const wchar_t *text)
__KCC_NVTX(nvtxRangeId_t, 0, RangeStartEx, const nvtxEventAttributes_t *event)
__KCC_NVTX(void, , RangeEnd, nvtxRangeId_t range)
__KCC_NVTX(void, , NameCategoryA, uint32_t category, const char *text)
__KCC_NVTX(void, , NameOsThreadA, uint32_t thread, const char *text)

__KCC_NVTX(nvtxDomainHandle_t, NULL, DomainCreateA, const char *text)
__KCC_NVTX(void, , DomainDestroy, nvtxDomainHandle_t domain)
__KCC_NVTX(nvtxStringHandle_t, NULL, DomainRegisterStringA, nvtxDomainHandle_t domain, const char *text)
__KCC_NVTX(void, , DomainMarkEx, nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
__KCC_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, DomainRangePushEx, nvtxDomainHandle_t domain,
           const nvtxEventAttributes_t *event)
__KCC_NVTX(int, NVTX_NO_PUSH_POP_TRACKING, DomainRangePop, nvtxDomainHandle_t domain)
__KCC_NVTX(nvtxRangeId_t, 0, DomainRangeStartEx, nvtxDomainHandle_t domain,
           const nvtxEventAttributes_t *event)
__KCC_NVTX(void, , DomainRangeEnd, nvtxDomainHandle_t domain, nvtxRangeId_t range)
#pragma GCC diagnostic pop

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainCreate nvtxDomainCreateA

#endif
