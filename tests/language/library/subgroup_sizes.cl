// A size that kcc cannot give is refused only where it would change what a subgroup function does.
uint position(void) { return get_sub_group_local_id(); }

__attribute__((intel_reqd_sub_group_size(64))) // error: 'intel_reqd_sub_group_size' is not supported
kernel void wide(global uint *out) { out[position()] = 1; }

__attribute__((qcom_reqd_sub_group_size("half"))) // error: 'qcom_reqd_sub_group_size' is not supported
kernel void half_wave(global uint *out) { out[position()] = 1; }

__attribute__((qcom_reqd_sub_group_size("full"))) // warning: is ignored
kernel void unaffected(global int *out) { out[get_local_id(0)] = work_group_reduce_add(1); }

__attribute__((intel_reqd_sub_group_size(8 + 8)))
kernel void narrow(global uint *out) { out[position()] = 1; }
