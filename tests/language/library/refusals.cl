kernel void newer(global int *out, constant float *table)
{
    out[0] = qcom_sub_group_sync(1);   // error: extension is not available
    out[1] = *to_global(out);          // error: OpenCL C 2.0
    vstore4((float4)(1), 0, table);    // error: memory that may be written
    out[2] = vload_half(0, table);     // error: a pointer to half
    out[3] = cross(vload2(0, table), vload2(1, table)).x; // error: 3 or 4 lanes
    out[4] = cross(vload3(0, table), vload3(1, table)).x;
}
