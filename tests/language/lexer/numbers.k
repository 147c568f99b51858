kernel void numbers(float *out)
{
    out[0] = 1f;    // error: needs a decimal point
    out[1] = 1.f + 1e3f + .5 + 0x1.8p1f + 09.5;
    out[2] = 0x1.8; // error: needs an exponent
    out[3] = 1.2.3; // error: is not a valid floating number
    out[4] = 1e+;   // error: is not a valid floating number
    out[5] = 1e39f; // warning: becomes infinity
    out[6] = '\q';  // warning: starts no known escape
    out[7] = 1.5_f; // error: user-defined literals are not supported
    out[8] = 1.0fi; // error: imaginary numbers are not supported
}
