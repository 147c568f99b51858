"""Random kernels that are free of races and of undefined behaviour, and that reach every rewrite of the CPU back end.

A kernel uses only a few kinds of statement and a few variables, drawn afresh for each seed. With all of them in every
kernel, each variable would be changed in each loop, and no value would live untouched across one.
"""
