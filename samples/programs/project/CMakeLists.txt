# An ordinary CUDA project. Configure it with: cmake -B build -DCMAKE_CUDA_COMPILER=kcc-nvcc
cmake_minimum_required(VERSION 3.20)
project(areas LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_executable(areas main.cpp total.cu circle.cu)
set_target_properties(areas PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "70;80")
target_link_libraries(areas PRIVATE CUDA::cudart)
