typedef struct { float3 place; } Point;
typedef struct { float3 place; int number; } Marker;
typedef struct { bool flags[4]; } Flags;
typedef struct { short items[17]; } Seventeen;
typedef struct { uchar items[4]; } Pixel;
typedef struct { uchar tag; Pixel pixel; } Tagged;
typedef union { uchar bytes[3]; char first; } Three;
typedef union { uchar byte; bool flag; } Either;
typedef union { uchar first; uint words[2]; } Wide;
typedef union { ushort halves[515]; char first; } Long;
typedef struct { int first; short second; long third; } Mixed;
typedef struct { int items[300]; } Table;

void put_point(Point point, Point *target) { *target = point; }

// The second call must not copy the fourth lane that the first one loaded inside a loop.
// launch: grid=1, block=16, src=iota(128, "f4"), out=zeros(192, "f4"), n=2
// fires: copy-as-vector
kernel void unused_lane_after_an_initializer(const float *src, float *out, int n)
{
    int t = threadIdx.x;
    for (int i = 0; i < n; i++)
        put_point(((const Point *)src)[i * 16 + t], (Point *)out + i * 16 + t);
    put_point((Point){(float3){t, 1, 2}}, (Point *)out + 32 + t);
    out[4 * (32 + t) + 3] = 0;
}

void put_marker(Marker marker, bool replaces, const float4 *whole, float4 *target)
{
    if (replaces)
        *(float4 *)&marker.place = *whole;
    *target = *(float4 *)&marker.place;
}

// The same, where the parameter is copied field by field and the lane is reached through a pointer cast.
// launch: grid=1, block=16, src=iota(128, "f4"), out=zeros(192, "f4"), n=2
kernel void unused_lane_after_a_copy(const float *src, float *out, int n)
{
    int t = threadIdx.x;
    Marker marker = ((const Marker *)src)[t];
    for (int i = 0; i < n; i++)
        put_marker(marker, true, (const float4 *)src + i * 16 + t, (float4 *)out + i * 16 + t);
    put_marker(marker, false, (const float4 *)src, (float4 *)out + 32 + t);
    out[4 * (32 + t) + 3] = 0;
}

// Bools, one scalar too many, words at odd addresses, and unions that are shorter than a word.
// launch: grid=1, block=19, bits=random(76, "u1", 0, 2), src=random(646, "u1", 0, 256), out=zeros(1216, "u1")
// fires: copy-as-vector
// needs: <<<type->kind == TYPE_BOOL>>> => false
// needs: if (<<<scalar>>> && type->size => true
// needs: <<<type->size / scalar->size <= MAXIMUM_LANES>>> => true
// needs: <<<type->align < 4>>> => false
// needs: type->kind == TYPE_ARRAY || <<<type->is_union>>> => false
kernel void awkward_shapes(const uchar *bits, const uchar *src, uchar *out)
{
    int t = threadIdx.x;
    ((Flags *)out)[t] = ((const Flags *)bits)[18 - t];
    ((Seventeen *)(out + 100))[t] = ((const Seventeen *)src)[18 - t];
    ((Tagged *)(out + 801))[t].pixel = ((const Tagged *)src)[t].pixel;
    ((Three *)(out + 1001))[2 * t] = ((const Three *)src)[t];
    ((Either *)(out + 1190))[t] = ((const Either *)src)[t];
}

// Whatever an initializer leaves out is zero, on every trip, although the trip before wrote there.
// launch: grid=1, block=16, out=zeros(48, "i8"), n=3
// needs: <<<transfer(translator, target, NULL, type)>>>; => nothing
// needs: <<<transfer_elements(translator, target, NULL, type->element, expression->operand_count * size,
//     type->size)>>> => nothing
// needs: <<<expression->operand_count * size>>> => 0
// needs: <<<transfer(translator, field, NULL, type->fields.items[index].type)>>> => nothing
// needs: if (<<<expression->operand_count>>>) => true
// needs: if (<<<index < expression->operand_count>>>) => true
kernel void omitted_parts(long *out, int n)
{
    int t = threadIdx.x;
    for (int i = 0; i < n; i++) {
        Wide wide[2] = {{t}, {}};
        int items[5] = {t, i};
        Mixed mixed[2] = {{t}, {i, 2}};
        out[i * 16 + t] = wide[t & 1].words[i & 1] + 100 * items[t % 5] + 10000 * mixed[t & 1].third;
        wide[t & 1].words[~i & 1] = items[t % 5] = mixed[t & 1].third = 77;
    }
}

// Long copies under a varying branch: a tail of zeros, a struct, and a union whose size is no multiple of four.
// launch: grid=1, block=5, src=random(1500, "i4"), out=zeros(1500, "i4"), unions=iota(5150, "u2")
// fires: copy-in-loop
// needs: <<<LIST_PUSH(program->context, &loop.slots, offset)>>> => nothing
// needs: TYPE_ULONG, <<<(int64_t)begin>>>) => 0
kernel void long_copies(const int *src, int *out, ushort *unions)
{
    int t = threadIdx.x;
    Table table = {{t + 1, 7}};
    if (t & 1)
        table = ((const Table *)src)[t];
    ((Table *)out)[t] = table;
    if (t != 2)
        ((Long *)unions)[2 * t] = ((Long *)unions)[2 * t + 1];
}

// Only the chosen arm is copied, whether the condition varies or is known.
// launch: grid=1, block=16, src=random(32, "u1", 0, 256), out=zeros(192, "u1")
// needs: <<<branch_open(translator, &branch, translate_scalar(translator, expression->operands[0]))>>>
//     => branch_open(translator, &branch, translate_scalar(translator, expression->operands[0])) || true
// needs: <<<branch_otherwise(translator, &branch)>>> => branch_otherwise(translator, &branch) || true
kernel void chosen_aggregate(const uchar *src, uchar *out)
{
    int t = threadIdx.x;
    const Pixel *pixels = (const Pixel *)src, plain = {{1, 2, 3, t}};
    const Mixed *nowhere = NULL;
    ((Pixel *)out)[t] = t < 8 ? pixels[t] : plain;
    ((Pixel *)out)[16 + t] = t < 1024 ? plain : pixels[0];
    ((Pixel *)out)[32 + t] = t >= 1024 ? (Pixel){{((const volatile Mixed *)nowhere)->first}} : plain;
}
