/* What the project's CUDA files offer to its C++. */
#ifndef SHAPES_H
#define SHAPES_H

/* Sums the areas of circles with the radii 0 to n - 1, on the device. */
double total_area(int n);

#endif
