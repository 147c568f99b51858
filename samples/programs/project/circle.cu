// A device function that another file's kernel calls, so both need relocatable device code.
__device__ double circle_area(double radius)
{
    return 3.141592653589793 * radius * radius;
}
